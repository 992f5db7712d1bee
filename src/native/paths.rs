//! Branches, joins, and the ways back to the interpreter.

use cranelift_codegen::cursor::Cursor;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};

use super::builder::{Builder, Cached, Fact, Guard, Held, State, field};
use crate::compile::{Instr, Label, Reg};
use crate::machine::Seen;

/// An unfinished block, with what is known at its end.
pub struct Path {
    block: Block,
    state: State,
}

/// The value that all the items share, if they do.
fn shared<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}

impl Builder<'_> {
    pub fn new_block(&mut self) -> Block {
        let block = self.cursor.func.dfg.make_block();
        self.cursor.func.layout.append_block(block);
        block
    }

    pub fn param(&mut self, block: Block) -> Value {
        self.cursor.func.dfg.append_block_param(block, I64)
    }

    pub fn jump(&mut self, block: Block, args: &[Value]) {
        let args: Vec<BlockArg> = args.iter().map(|&arg| arg.into()).collect();
        self.cursor.ins().jump(block, &args);
    }

    /// Jumps to a block if a condition holds, and else goes on.
    pub fn jump_if(&mut self, condition: Value, block: Block, args: &[Value]) {
        let (next, args) =
            (self.new_block(), args.iter().map(|&arg| arg.into()).collect::<Vec<BlockArg>>());
        self.cursor.ins().brif(condition, block, &args, next, &[]);
        self.cursor.goto_bottom(next);
    }

    /// Gives the path on which a condition holds, and goes on where it does not.
    pub fn split_off(&mut self, condition: Value) -> Path {
        let block = self.new_block();
        self.jump_if(condition, block, &[]);
        Path { block, state: self.state.clone() }
    }

    /// Goes on where a condition holds, and gives the path on which it does not.
    pub fn split_unless(&mut self, condition: Value) -> Path {
        let holds = self.split_off(condition);
        self.switch_to(holds)
    }

    /// Leaves the current path unfinished, and gives it.
    pub fn pause(&mut self) -> Path {
        Path {
            block: self.cursor.current_block().expect("a current block"),
            state: self.state.clone(),
        }
    }

    pub fn switch_to(&mut self, path: Path) -> Path {
        let block = self.cursor.current_block().expect("a current block");
        self.cursor.goto_bottom(path.block);
        Path { block, state: std::mem::replace(&mut self.state, path.state) }
    }

    /// Finishes another path, and comes back to this one.
    pub fn aside(&mut self, path: Path, finish: impl FnOnce(&mut Self)) {
        let current = self.switch_to(path);
        finish(self);
        self.switch_to(current);
    }

    /// Finishes the path on which a condition holds, and goes on where it does not.
    pub fn when(&mut self, condition: Value, finish: impl FnOnce(&mut Self)) {
        let path = self.split_off(condition);
        self.aside(path, finish);
    }

    pub fn unless(&mut self, condition: Value, finish: impl FnOnce(&mut Self)) {
        let path = self.split_unless(condition);
        self.aside(path, finish);
    }

    /// Ends the path by going on at a step, given by its distance from this one.
    pub fn goto(&mut self, label: Label) {
        let mut index = self.index.strict_add_signed(label as isize);
        let op = &self.code.ops[index];
        if let (Instr::Undo { .. }, Guard::Unmarked(_)) = (&op.instr, self.state.guard) {
            (index, self.state.guard) = (index + op.target as usize + 1, Guard::None);
        }
        let path = self.pause();
        self.waiting.entry(index).or_default().push(path);
    }

    /// Ends the path as the step succeeds.
    pub fn pass(&mut self) {
        // Where the step has changed nothing, or can safely be run again, an unseen outcome exits.
        if self.saw(Seen::PASSED) { self.goto(1) } else { self.exit() }
    }

    /// Ends the path as the step fails.
    pub fn fail(&mut self) {
        if self.saw(Seen::FAILED) { self.fail_for_sure() } else { self.exit() }
    }

    pub fn fail_for_sure(&mut self) {
        if self.op().target == 0 { self.backtrack() } else { self.goto(self.op().target) }
    }

    /// Ends the path as a test turns out.
    pub fn decide(&mut self, holds: Value) {
        if self.saw(Seen::FAILED) {
            self.unless(holds, Self::fail);
        } else {
            self.exit_unless(holds);
        }
        self.pass();
    }

    pub fn decide_statically(&mut self, holds: bool) {
        if holds { self.pass() } else { self.fail() }
    }

    /// Writes the state back, and returns so that the interpreter goes on at a step.
    pub fn leave(&mut self, index: usize, is_miss: bool) {
        let block = self.cursor.current_block().expect("a current block");
        if Some(block) != self.cursor.func.layout.entry_block() {
            self.cursor.func.layout.set_cold(block);
        }
        // The alternative of a choice point takes its registers from there.
        if !matches!(self.code.ops[index].instr, Instr::Retry { .. }) {
            self.code.liveness.regs(index).for_each(|reg| self.spill(reg));
        }
        self.mark_guard();
        let top = self.heap_top();
        self.set(field!(heap.top_bytes), top);
        if is_miss {
            let site = self.address(&self.code.ops[self.site]);
            self.set(field!(tier.missed), site);
        }
        let op = self.address(&self.code.ops[index]);
        self.cursor.ins().return_(&[op]);
    }

    fn exit_block(&mut self) -> Block {
        let block = self.state.exit.unwrap_or_else(|| {
            let path = Path { block: self.new_block(), state: self.state.clone() };
            let block = path.block;
            self.aside(path, |builder| builder.leave(builder.index, true));
            block
        });
        *self.state.exit.insert(block)
    }

    /// Ends the path by leaving the current step to the interpreter.
    pub fn exit(&mut self) {
        let exit = self.exit_block();
        self.jump(exit, &[]);
    }

    pub fn exit_if(&mut self, condition: Value) {
        let exit = self.exit_block();
        self.jump_if(condition, exit, &[]);
    }

    pub fn exit_unless(&mut self, condition: Value) {
        let (exit, next) = (self.exit_block(), self.new_block());
        self.cursor.ins().brif(condition, next, &[], exit, &[]);
        self.cursor.goto_bottom(next);
    }

    /// Goes on from all these paths, keeping these registers. It says whether there are any.
    pub fn join(&mut self, mut paths: Vec<Path>, live: &[Reg]) -> bool {
        if paths.len() <= 1 {
            return paths.pop().map(|only| self.switch_to(only)).is_some();
        }
        let (block, mut joined) = (self.new_block(), self.common_state(&paths));
        let states = || paths.iter().map(|path| &path.state);
        let mut passed: Vec<Reg> = Vec::new();
        for &reg in live {
            let helds = || states().map(|state| state.regs[usize::from(reg)]);
            let (value, is_stored) =
                (shared(helds().map(|held| held.value)), helds().all(|held| held.is_stored));
            let fact = shared(helds().map(|held| held.fact))
                .or_else(|| shared(helds().map(|held| held.fact.tag()))?.map(Fact::Tag))
                .unwrap_or(if helds().all(|held| held.fact.is_bound()) {
                    Fact::Bound
                } else {
                    Fact::Unknown
                });
            joined.regs[usize::from(reg)] = match (value, fact) {
                (Some(Some(_)), _) | (Some(None), Fact::Float(_)) | (_, Fact::Const(_)) => {
                    Held { value: value.flatten(), fact, is_stored }
                }
                (_, Fact::Unknown) if is_stored => Held::IN_MEMORY,
                _ => {
                    passed.push(reg);
                    Held { value: Some(self.param(block)), fact, is_stored }
                }
            };
        }
        let mut tops = Vec::new();
        let mut edges = Vec::new();
        for path in paths {
            self.switch_to(path);
            if matches!(joined.guard, Guard::Marked(_)) {
                self.mark_guard();
            }
            let args: Vec<Value> = passed.iter().map(|&reg| self.reg(reg).value).collect();
            tops.push(self.state.heap_top);
            edges.push((self.pause(), args));
        }
        let same_top = shared(tops.into_iter());
        joined.heap_top = same_top.unwrap_or_else(|| (self.param(block), 0));
        for (path, mut args) in edges {
            self.switch_to(path);
            args.extend(same_top.is_none().then(|| self.heap_top()));
            self.jump(block, &args);
        }
        self.switch_to(Path { block, state: joined });
        true
    }

    /// What holds on all the paths, registers and heap top apart.
    fn common_state(&self, paths: &[Path]) -> State {
        let states = || paths.iter().map(|path| &path.state);
        let cached = |field: fn(&Cached) -> Option<Value>| {
            shared(states().map(|state| field(&state.cached))).flatten()
        };
        let first = &paths[0].state;
        State {
            regs: vec![Held::IN_MEMORY; first.regs.len()],
            heap_top: first.heap_top,
            room: states().map(|state| state.room).min().unwrap_or(0),
            guard: states()
                .map(|state| state.guard)
                .find(|guard| matches!(guard, Guard::Marked(_)))
                .unwrap_or(first.guard),
            exit: shared(states().map(|state| state.exit)).flatten(),
            cached: Cached {
                cells: cached(|cached| cached.cells),
                regs: cached(|cached| cached.regs),
                frame: cached(|cached| cached.frame),
                choice: cached(|cached| cached.choice),
                fuel: cached(|cached| cached.fuel),
                popped: shared(states().map(|state| &state.cached.popped)).cloned().flatten(),
            },
        }
    }

    /// Joins paths in the middle of a step, where any register may still be needed.
    pub fn join_within(&mut self, paths: Vec<Path>) -> bool {
        let mut live: Vec<Reg> = self
            .code
            .liveness
            .regs(self.index)
            .chain(self.code.liveness.regs(self.index + 1))
            .collect();
        live.sort_unstable();
        live.dedup();
        self.join(paths, &live)
    }
}
