//! Choice points whose state is a Rust value: those of built-ins and of clause scans.

use super::scan::Scan;
use super::{Builtin, Machine, Op};
use crate::compile::Stub;
use crate::term::{Atom, Cell, Result};

/// How one try of a built-in with many solutions went.
pub struct Attempt {
    pub succeeded: bool,
    pub is_last: bool,
}

type Solutions = Box<dyn FnMut(&mut Machine, &[Cell]) -> Result<Attempt>>;

pub(super) enum OpenChoice {
    Scan(Scan),
    /// With the caller's module, and the step that errors are blamed on.
    Solutions(Solutions, Atom, *const Op),
}

/// The values, each with the level of its choice point. A cut does not come here: what it
/// leaves behind is dropped when the choice stack is next seen to be no higher.
#[derive(Default)]
pub(super) struct OpenChoices(pub Vec<(usize, OpenChoice)>);

impl OpenChoices {
    #[inline]
    pub fn drop_above(&mut self, level: usize) {
        while self.0.pop_if(|entry| entry.0 > level).is_some() {}
    }

    #[inline]
    pub fn push(&mut self, level: usize, choice: OpenChoice) {
        self.drop_above(level - 1);
        self.0.push((level, choice));
    }

    #[inline]
    pub fn take(&mut self, level: usize) -> OpenChoice {
        self.drop_above(level);
        self.0.pop().expect("the choice point's value").1
    }
}

impl Machine {
    /// Gives the current built-in one alternative for each item, and none after the last.
    ///
    /// The heap may be collected between attempts, so items hold no pointers into it: each
    /// attempt gets the built-in's arguments anew.
    pub fn choose<const N: usize, T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: 'static>,
        attempt: fn(&mut Machine, [Cell; N], T) -> Result<bool>,
    ) -> Result<bool> {
        let mut items = items.into_iter().peekable();
        let mut next = items.next();
        if items.peek().is_none() {
            let args = std::array::from_fn(|reg| self.heap.deref(self.regs.get(reg)));
            return next.map_or(Ok(false), |only| attempt(self, args, only));
        }
        self.choose_by(N, move |machine, args| {
            let item = next.take().or_else(|| items.next()).expect("an item was seen to follow");
            let succeeded =
                attempt(machine, *args.first_chunk().expect("the saved arguments"), item)?;
            Ok(Attempt { succeeded, is_last: items.peek().is_none() })
        })
    }

    /// As [`Machine::choose`], calling `attempt` until it says that it was the last.
    pub fn choose_by(
        &mut self,
        arity: usize,
        attempt: impl FnMut(&mut Machine, &[Cell]) -> Result<Attempt> + 'static,
    ) -> Result<bool> {
        let retry = self.codes.stub(Stub::Solutions);
        self.stacks.push(&mut self.heap, retry, self.regs.arguments(arity));
        let solutions = OpenChoice::Solutions(Box::new(attempt), self.context, self.pc);
        self.open_choices.push(self.stacks.level(), solutions);
        self.jump = Some(retry);
        Ok(true)
    }

    pub(super) fn retry_solutions(&mut self) -> Result<*const Op> {
        self.stacks.restore(&mut self.heap);
        self.count_inference(0)?;
        let level = self.stacks.level();
        let OpenChoice::Solutions(mut attempt, module, gate) = self.open_choices.take(level) else {
            unreachable!("a built-in's choice point")
        };
        (self.context, self.pc) = (module, gate);
        let (mut few, mut many) = ([Cell::NIL; Builtin::MAX_ARITY], Vec::new());
        let saved = self.stacks.saved();
        let args = few.get_mut(..saved.len()).unwrap_or_else(|| {
            many.extend_from_slice(saved);
            &mut many
        });
        args.iter_mut().zip(saved).for_each(|(arg, &cell)| *arg = self.heap.deref(cell));
        let Attempt { succeeded, is_last } = attempt(self, args)?;
        debug_assert_eq!(level, self.stacks.level(), "an attempt may not choose");
        if is_last {
            self.stacks.pop();
        } else {
            self.open_choices.push(level, OpenChoice::Solutions(attempt, module, gate));
        }
        self.finish_builtin(Ok(succeeded))
    }
}
