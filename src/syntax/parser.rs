//! Operator-precedence parsing with an explicit stack, so that terms may nest to any depth.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::lexer::{Kind, Token, token};
use super::numeral::{negated, numeral};
use super::operators::Definitions;
use super::spelling::needs_quotes;
use super::{Cause, DoubleQuotes, Fixity, Lifetime, Operator, Syntax, Variable, quoted};
use crate::term::{Atom, Atoms, Cell, Functor, Heap};

/// The priority that ISO gives an atom that is an operator. Only brackets admit it.
const BARE_OPERATOR: u16 = 1201;

/// What the term being read may be.
#[derive(Clone, Copy)]
struct Context {
    max: u16,
    ends_at_comma: bool,
    ends_at_bar: bool,
}

const ENCLOSED: Context = Context { max: BARE_OPERATOR, ends_at_comma: false, ends_at_bar: false };

/// An unfinished term. `first` is where its items start among the finished ones.
#[derive(Clone, Copy)]
enum Pending {
    Prefix { name: Atom, priority: u16 },
    Infix { name: Atom, priority: u16, left: Cell },
    Arguments { name: Atom, first: usize },
    Items { first: usize },
    Tail { first: usize },
    Parentheses,
    Braces,
}

/// A finished term and its priority.
type Operand = (Cell, u16);

/// A cause, and the token at which it came to light.
pub(super) type Fault = (Cause, Token);

/// Working memory that one reader uses for all its clauses.
#[derive(Default)]
pub(super) struct Stacks<'s> {
    pending: Vec<(Pending, Context)>,
    items: Vec<Cell>,
    pub variables: IndexMap<&'s str, Variable<'s>, FxBuildHasher>,
}

pub(super) struct Parser<'p, 's> {
    text: &'s str,
    heap: &'p mut Heap,
    atoms: &'p mut Atoms,
    syntax: &'p Syntax,
    lifetime: Lifetime,
    stacks: &'p mut Stacks<'s>,
    context: Context,
    pub previous: Token,
    pub next: Token,
}

impl<'p, 's> Parser<'p, 's> {
    pub fn new(
        (text, first): (&'s str, Token),
        heap: &'p mut Heap,
        atoms: &'p mut Atoms,
        syntax: &'p Syntax,
        lifetime: Lifetime,
        stacks: &'p mut Stacks<'s>,
    ) -> Parser<'p, 's> {
        stacks.pending.clear();
        stacks.items.clear();
        let (context, previous, next) = (ENCLOSED, first, first);
        Parser { text, heap, atoms, syntax, lifetime, stacks, context, previous, next }
    }

    /// Reads a term, and stops at the full stop or the end of the text.
    pub fn term(&mut self) -> Result<Cell, Fault> {
        'operand: loop {
            let mut finished = self.primary()?;
            while let Some(operand) = finished {
                let Some((term, priority)) = self.apply_operators(operand) else {
                    continue 'operand;
                };
                if priority > self.context.max {
                    return Err((Cause::PriorityClash, self.previous));
                }
                let Some(&(pending, outer)) = self.stacks.pending.last() else {
                    return match self.next.kind {
                        Kind::End | Kind::EndOfText => Ok(term),
                        _ => Err(self.unexpected(Cause::NothingToClose)),
                    };
                };
                finished = self.resume(pending, term)?;
                if finished.is_some() {
                    self.stacks.pending.pop();
                    self.context = outer;
                }
            }
        }
    }

    #[inline(always)]
    fn after(&self, current: Token) -> Token {
        token(self.text, current.end, self.syntax.is_iso())
    }

    #[inline(always)]
    fn advance(&mut self) -> Token {
        self.previous = self.next;
        self.next = self.after(self.next);
        self.previous
    }

    #[inline(always)]
    fn accept(&mut self, wanted: Kind) -> bool {
        let found = std::mem::discriminant(&self.next.kind) == std::mem::discriminant(&wanted);
        if found {
            self.advance();
        }
        found
    }

    fn has_arguments(&self, name: Token) -> bool {
        self.text.as_bytes().get(name.end) == Some(&b'(')
    }

    #[inline(always)]
    fn value(&self, token: Token) -> Cow<'s, str> {
        match token.kind {
            Kind::Quoted { verbatim: true } | Kind::Text { verbatim: true } => {
                self.text[token.start + 1..token.end - 1].into()
            }
            Kind::Quoted { .. } | Kind::Text { .. } => {
                let mut value = String::new();
                quoted::scan(&self.text[token.span()], self.syntax.is_iso(), |piece| {
                    value.push_str(piece);
                });
                value.into()
            }
            _ => self.text[token.span()].into(),
        }
    }

    fn operators(&self, token: Token) -> Definitions {
        if token.is_name() || token.kind == Kind::Bar {
            self.syntax.operators.lookup(&self.value(token))
        } else {
            Definitions::default()
        }
    }

    fn atom(&mut self, token: Token) -> Atom {
        let name = self.value(token);
        self.lifetime.atom(self.atoms, &name)
    }

    /// Sets a term aside until its next part has been read in the `inner` context.
    #[inline(always)]
    fn open(&mut self, pending: Pending, inner: Context) -> Option<Operand> {
        self.stacks.pending.push((pending, self.context));
        self.context = inner;
        None
    }

    fn argument_context(&self, ends_at_bar: bool) -> Context {
        let max = if self.syntax.is_iso() { 999 } else { 1200 };
        Context { max, ends_at_comma: true, ends_at_bar }
    }

    fn open_arguments(&mut self, name: Atom) -> Option<Operand> {
        self.advance();
        if self.next.kind == Kind::Close && !self.syntax.is_iso() {
            self.advance();
            return Some((name.into(), 0));
        }
        let first = self.stacks.items.len();
        self.open(Pending::Arguments { name, first }, self.argument_context(false))
    }

    /// Reads the first token of a term. Gives the term if that is all of it.
    #[inline(always)]
    fn primary(&mut self) -> Result<Option<Operand>, Fault> {
        let token = self.advance();
        let term = match token.kind {
            Kind::Name | Kind::Quoted { .. } if self.has_arguments(token) => {
                let name = self.atom(token);
                return Ok(self.open_arguments(name));
            }
            Kind::Name | Kind::Quoted { .. } => return self.name(token),
            Kind::Variable => self.variable(token),
            Kind::Integer(value) => self.heap.int(value),
            Kind::Float(value) => self.heap.float(value),
            Kind::Unbounded => self.number(token, false)?,
            Kind::Text { .. } => {
                let is_back_quoted = self.text.as_bytes()[token.start] == b'`';
                let form =
                    if is_back_quoted { DoubleQuotes::Codes } else { self.syntax.double_quotes };
                let value = self.value(token);
                form.build(self.heap, self.atoms, &value, Cell::NIL)
            }
            Kind::Open => return Ok(self.open(Pending::Parentheses, ENCLOSED)),
            Kind::OpenList if self.accept(Kind::CloseList) => return Ok(self.empty(Atom::NIL)),
            Kind::OpenList => {
                let first = self.stacks.items.len();
                return Ok(self.open(Pending::Items { first }, self.argument_context(true)));
            }
            Kind::OpenCurly if self.accept(Kind::CloseCurly) => return Ok(self.empty(Atom::CURLY)),
            Kind::OpenCurly => return Ok(self.open(Pending::Braces, ENCLOSED)),
            Kind::Invalid(cause) => return Err((cause, token)),
            Kind::End => return Err((Cause::EndOfClause, token)),
            Kind::EndOfText => return Err((Cause::EndOfFile, token)),
            _ => return Err((Cause::TermExpected, token)),
        };
        Ok(Some((term, 0)))
    }

    /// `[]` and `{}` are names too.
    fn empty(&mut self, name: Atom) -> Option<Operand> {
        if self.has_arguments(self.previous) {
            self.open_arguments(name)
        } else {
            Some((name.into(), 0))
        }
    }

    fn variable(&mut self, token: Token) -> Cell {
        let name = &self.text[token.span()];
        if name == "_" {
            return self.heap.var();
        }
        let new = || Variable { name, cell: self.heap.var(), occurrences: 0, offset: token.start };
        let variable = self.stacks.variables.entry(name).or_insert_with(new);
        variable.occurrences += 1;
        variable.cell
    }

    fn number(&mut self, token: Token, negative: bool) -> Result<Cell, Fault> {
        let Ok((_, Some(number))) = numeral(&self.text[token.span()], self.syntax.is_iso()) else {
            return Err((Cause::Number, token));
        };
        Ok(self.heap.number(&if negative { negated(number) } else { number }))
    }

    /// A name without arguments: an atom, a prefix operator or the sign of a number.
    fn name(&mut self, token: Token) -> Result<Option<Operand>, Fault> {
        let (iso, text) = (self.syntax.is_iso(), self.value(token));
        if self.next.is_number() && text == "-" && (iso || self.next.start == token.start + 1) {
            let digits = self.advance();
            return Ok(Some((self.number(digits, true)?, 0)));
        }
        let name = self.lifetime.atom(self.atoms, &text);
        if self.next.is_delimiter() && (!iso || self.is_whole_argument()) {
            return Ok(Some((name.into(), 0)));
        }
        let operators = self.syntax.operators.lookup(&text);
        let priority = match operators.get(Fixity::Prefix) {
            Some(operator) if self.operand_follows(token, operator) => {
                // Outside ISO, `X = \+ a` is read as if the operator bound tightly enough.
                let max = self.context.max;
                if operator.priority > max && (iso || operator.priority == 1200) {
                    return Err((Cause::PriorityClash, token));
                }
                let inner = Context { max: operator.right().min(max), ..self.context };
                let priority = operator.priority.min(max);
                return Ok(self.open(Pending::Prefix { name, priority }, inner));
            }
            _ if iso && !operators.is_empty() => BARE_OPERATOR,
            Some(Operator { priority: 1200, .. }) if token.kind == Kind::Name => 1200,
            _ => 0,
        };
        Ok(Some((name.into(), priority)))
    }

    fn is_whole_argument(&self) -> bool {
        use Pending::{Arguments, Items, Tail};
        matches!(
            self.stacks.pending.last(),
            Some((Arguments { .. } | Items { .. } | Tail { .. }, _))
        )
    }

    /// Whether a prefix operator is applied to what follows, as opposed to being an operand.
    fn operand_follows(&self, name: Token, operator: Operator) -> bool {
        if self.next.is_delimiter() {
            return false;
        }
        let next = self.operators(self.next);
        if self.syntax.operators.is_implicit(&self.value(name)) {
            return next.get(Fixity::Infix).or(next.get(Fixity::Postfix)).is_none();
        }
        if self.syntax.is_iso() || next.get(Fixity::Infix).is_none() {
            return true;
        }
        let is_quoted_by_choice = name.kind != Kind::Name && !needs_quotes(&self.value(name));
        if next.get(Fixity::Prefix).is_some() || self.has_arguments(self.next) {
            return !is_quoted_by_choice
                && (operator.priority <= self.context.max
                    || self.text[name.end..].starts_with(' '));
        }
        // In `dynamic mod/2`, the infix operator is itself the left operand of another.
        let third = self.after(self.next);
        let operators = self.operators(third);
        operators.get(Fixity::Infix).is_some()
            && operators.get(Fixity::Prefix).is_none()
            && !self.has_arguments(third)
            && !self.after(third).is_delimiter()
    }

    /// Applies postfix operators. Gives nothing if an infix one now waits for its right operand.
    #[inline(always)]
    fn apply_operators(&mut self, (mut left, mut priority): Operand) -> Option<Operand> {
        loop {
            let (infix, postfix) = match self.next.kind {
                Kind::Comma if !self.context.ends_at_comma => (Some(Operator::COMMA), None),
                Kind::Bar if self.context.ends_at_bar => return Some((left, priority)),
                Kind::Name | Kind::Quoted { .. } | Kind::Bar => {
                    let operators = self.operators(self.next);
                    (operators.get(Fixity::Infix), operators.get(Fixity::Postfix))
                }
                _ => return Some((left, priority)),
            };
            let fits = |operator: &Operator| {
                operator.priority <= self.context.max && priority <= operator.left()
            };
            let operator = match (infix.filter(fits), postfix.filter(fits)) {
                (Some(_), Some(postfix)) if self.after(self.next).is_delimiter() => postfix,
                (Some(operator), _) | (_, Some(operator)) => operator,
                (None, None) => return Some((left, priority)),
            };
            let token = self.advance();
            let name = if token.kind == Kind::Comma { Atom::COMMA } else { self.atom(token) };
            priority = operator.priority;
            if operator.specifier.fixity() == Fixity::Infix {
                let inner = Context { max: operator.right(), ..self.context };
                return self.open(Pending::Infix { name, priority, left }, inner);
            }
            left = self.heap.compound(name, &[left]);
        }
    }

    /// Gives a finished part to the term that waits for it. Gives that term if it is now whole.
    #[inline(always)]
    fn resume(&mut self, pending: Pending, part: Cell) -> Result<Option<Operand>, Fault> {
        let term = match pending {
            Pending::Prefix { name, priority } => {
                return Ok(Some((self.heap.compound(name, &[part]), priority)));
            }
            Pending::Infix { name, priority, left } => {
                return Ok(Some((self.heap.compound(name, &[left, part]), priority)));
            }
            Pending::Arguments { name, first } => {
                self.stacks.items.push(part);
                if self.accept(Kind::Comma) {
                    return Ok(None);
                }
                self.close(Kind::Close, Cause::UnclosedParenthesis)?;
                if self.stacks.items.len() - first > Functor::MAX_ARITY {
                    return Err((Cause::Arity, self.previous));
                }
                let term = self.heap.compound(name, &self.stacks.items[first..]);
                self.stacks.items.truncate(first);
                term
            }
            Pending::Items { first } => {
                self.stacks.items.push(part);
                if self.accept(Kind::Comma) {
                    return Ok(None);
                }
                if self.accept(Kind::Bar) {
                    let list = self.stacks.pending.len() - 1;
                    self.stacks.pending[list].0 = Pending::Tail { first };
                    return Ok(None);
                }
                self.close_list(first, Cell::NIL)?
            }
            Pending::Tail { first } => self.close_list(first, part)?,
            Pending::Parentheses => {
                self.close(Kind::Close, Cause::UnclosedParenthesis)?;
                part
            }
            Pending::Braces => {
                self.close(Kind::CloseCurly, Cause::UnclosedBrace)?;
                self.heap.compound(Atom::CURLY, &[part])
            }
        };
        Ok(Some((term, 0)))
    }

    fn close_list(&mut self, first: usize, tail: Cell) -> Result<Cell, Fault> {
        self.close(Kind::CloseList, Cause::UnclosedBracket)?;
        let list = self.heap.list_with_tail(&self.stacks.items[first..], tail);
        self.stacks.items.truncate(first);
        Ok(list)
    }

    #[inline(always)]
    fn close(&mut self, bracket: Kind, unclosed: Cause) -> Result<(), Fault> {
        if self.accept(bracket) { Ok(()) } else { Err(self.unexpected(unclosed)) }
    }

    /// Why the next token cannot follow a finished term.
    #[cold]
    fn unexpected(&self, misplaced_bracket: Cause) -> Fault {
        let (previous, next) = (self.previous, self.next);
        let (touching, operators) = (previous.end == next.start, self.operators(next));
        let cause = match next.kind {
            Kind::Invalid(cause) => cause,
            Kind::Comma | Kind::Bar if misplaced_bracket != Cause::UnclosedBracket => {
                Cause::PriorityClash
            }
            _ if next.is_delimiter() => misplaced_bracket,
            _ if operators.get(Fixity::Infix).or(operators.get(Fixity::Postfix)).is_some() => {
                Cause::PriorityClash
            }
            Kind::Open if previous.is_name() => Cause::SpaceBeforeArguments,
            Kind::Open if previous.kind == Kind::Variable => Cause::VariableAsFunctor,
            Kind::OpenCurly if touching => Cause::Dict,
            Kind::Name if touching && self.value(next) == "." => Cause::Dict,
            _ => Cause::OperatorExpected,
        };
        (cause, next)
    }
}
