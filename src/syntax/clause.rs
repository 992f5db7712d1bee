//! Lays clauses out as people write them: a goal a line, and control constructs indented.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::variable_name;
use super::writer::{Place, Step, Task};
use super::{Syntax, VariableNames, WriteOptions, Writer};
use crate::term::{Atom, Atoms, Cell, Heap};

const INDENT: usize = 4;

/// Deeper nesting is indented no further, or the text would grow as the square of the depth.
const MAX_INDENT: usize = 120;

/// Completes `names`: variables that occur once are `_`, and the rest take the free letters.
pub fn name_variables(heap: &Heap, term: Cell, names: &mut VariableNames) {
    let variables = heap.variables(term);
    if variables.iter().all(|var| names.contains_key(var)) {
        return;
    }
    let repeated = repeated_variables(heap, term);
    let mut taken: FxHashSet<String> = names.values().cloned().collect();
    heap.any_subterm(term, |cell| {
        let number = heap.as_struct(cell, Atom::NUMBERED_VAR).and_then(|[label]| label.as_int());
        taken.extend(number.and_then(|number| number.try_into().ok()).map(variable_name));
        false
    });
    let mut letters = (0..).map(variable_name).filter(|name| !taken.contains(name));
    for var in variables {
        names.entry(var).or_insert_with(|| {
            repeated.contains(&var).then(|| letters.next()).flatten().unwrap_or_else(|| "_".into())
        });
    }
}

/// A shared compound is walked twice at most, which is enough to see its variables repeat.
fn repeated_variables(heap: &Heap, term: Cell) -> FxHashSet<Cell> {
    let (mut visits, mut pending) = (FxHashMap::<Cell, u8>::default(), vec![term]);
    while let Some(cell) = pending.pop() {
        let cell = heap.deref(cell);
        if !cell.is_atomic()
            && let count @ ..2 = visits.entry(cell).or_default()
        {
            *count += 1;
            pending.extend(heap.args(cell));
        }
    }
    visits
        .into_iter()
        .filter(|(cell, count)| cell.is_var() && *count > 1)
        .map(|(var, _)| var)
        .collect()
}

impl WriteOptions {
    /// As `portray_clause/1`, with `names` for some of the variables and letters for the rest.
    pub fn clause(heap: &Heap, clause: Cell, mut names: VariableNames) -> WriteOptions {
        name_variables(heap, clause, &mut names);
        let (spacing, full_stop) = (true, true);
        WriteOptions { spacing, full_stop, variable_names: names, ..WriteOptions::writeq() }
    }
}

/// The clause as `portray_clause/1` prints it, with its full stop and line break.
pub fn clause_text(
    heap: &Heap,
    atoms: &Atoms,
    syntax: &Syntax,
    clause: Cell,
    names: VariableNames,
) -> String {
    let options = WriteOptions::clause(heap, clause, names);
    Writer::clause(heap, syntax, clause, &options).finish(heap, atoms, syntax)
}

impl<'o> Writer<'o> {
    /// A writer that lays out a clause, and ends the line.
    pub fn clause(
        heap: &Heap,
        syntax: &Syntax,
        clause: Cell,
        options: &'o WriteOptions,
    ) -> Writer<'o> {
        let mut writer = Writer::new(heap, clause, options);
        let rule = |head, neck, body| {
            let (head, body) =
                (Task::Term(head, Place::operand(1199)), Task::Body(body, INDENT, 1000));
            vec![body, Task::Line(INDENT), Task::Token(neck), head]
        };
        let layout = match heap.as_callable(clause) {
            _ if !writer.knots.is_empty() => None,
            Some((Atom::NECK, &[head, body])) if heap.deref(body) == Cell::TRUE => {
                let is_plain =
                    !matches!(heap.as_callable(head), Some((Atom::NECK | Atom::DCG_ARROW, _)));
                is_plain.then(|| vec![Task::Term(head, Place::operand(1199))])
            }
            Some((Atom::NECK, &[head, body])) => Some(rule(head, " :-", body)),
            Some((Atom::DCG_ARROW, &[head, body])) => Some(rule(head, " -->", body)),
            Some((Atom::SSU_ARROW, &[head, body])) if !syntax.is_iso() => {
                Some(rule(head, " =>", body))
            }
            Some((Atom::NECK, &[goal])) => {
                Some(vec![Task::Body(goal, 3, 1199), Task::Token(":- ")])
            }
            _ => None,
        };
        if let Some(layout) = layout {
            writer.tasks.pop();
            writer.tasks.extend(layout);
        }
        writer.tasks.insert(0, Task::Line(0));
        writer
    }
}

impl Step<'_, '_> {
    /// The priority, line opener and operands of a goal that is a disjunction or an if-then.
    fn branching(&self, goal: Cell) -> Option<(u16, &'static str, Cell, Cell)> {
        let (name, &[left, right]) = self.heap.as_callable(goal)? else { return None };
        let (priority, opener) = match name {
            Atom::SEMICOLON => (1100, ";   "),
            Atom::ARROW => (1050, "->  "),
            Atom::SOFT_ARROW => (1050, "*-> "),
            _ => return None,
        };
        (self.operator(goal)?.priority == priority).then_some((priority, opener, left, right))
    }

    fn is_control(&self, goal: Cell) -> bool {
        self.heap.as_struct::<2>(goal, Atom::COMMA).is_some() || self.branching(goal).is_some()
    }

    pub(super) fn body(&mut self, goal: Cell, indent: usize, max: u16) {
        let inner = |width: usize| (indent + width).min(MAX_INDENT);
        let (line, close) = (Task::Line(indent), Task::Token(")"));
        match self.heap.as_callable(goal) {
            Some((Atom::COMMA, &[first, rest])) if max >= 1000 => {
                let (first, rest) =
                    (Task::Body(first, indent, 999), Task::Body(rest, indent, 1000));
                self.then([first, Task::Token(","), line, rest]);
            }
            Some((Atom::COMMA, [_, _])) => {
                self.then([Task::Token("( "), Task::Body(goal, inner(2), 1000), line, close]);
            }
            _ if self.branching(goal).is_some() => {
                self.then([Task::Token("(   "), Task::Branches(goal, indent, 1100), line, close]);
            }
            Some((Atom::NEGATION, &[negated])) if self.operator(goal).is_some() => {
                self.then([Task::Token("\\+ "), Task::Body(negated, inner(3), 900)]);
            }
            Some((Atom::CURLY, &[goals])) if self.is_control(goals) => {
                let goals = Task::Body(goals, inner(2), 1000);
                self.then([Task::Token("{ "), goals, line, Task::Token("}")]);
            }
            _ => self.then([Task::Term(goal, Place::operand(max))]),
        }
    }

    pub(super) fn branches(&mut self, goal: Cell, indent: usize, max: u16) {
        match self.branching(goal) {
            Some((priority, opener, left, right)) if priority <= max => self.then([
                Task::Branches(left, indent, priority - 1),
                Task::Line(indent),
                Task::Token(opener),
                Task::Branches(right, indent, if priority == 1100 { 1100 } else { 1000 }),
            ]),
            _ => self.then([Task::Body(goal, (indent + INDENT).min(MAX_INDENT), 1000)]),
        }
    }
}
