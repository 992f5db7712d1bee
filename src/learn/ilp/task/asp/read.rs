//! Reads ASP with the Prolog reader, after respelling the few tokens in which the two differ.

use crate::Term;
use crate::syntax::{Lifetime, Reader, Syntax};
use crate::term::{Atoms, Heap};

/// The name of a tuple such as `(a,b)` or `(a,)`.
pub const TUPLE: &str = "$tuple";
const TUPLE_END: &str = "$end";
/// Keeps a rule within the Rust stack, since goals are solved by recursion.
const MAX_GOALS: usize = 100;

#[derive(Clone)]
pub enum Goal {
    Holds(Term),
    Not(Term),
    Compare(Term, String, Term),
    /// `#count{Tuple : Goals} Operator Bound`.
    Count(Term, Vec<Goal>, String, Term),
}

/// A fact, a rule, or with no head a constraint.
#[derive(Clone)]
pub struct Statement {
    pub head: Option<Term>,
    /// In an order in which each goal finds its variables bound.
    pub body: Vec<Goal>,
    pub line: usize,
}

impl Statement {
    /// The literals that the body asks about.
    pub fn literals(&self) -> impl Iterator<Item = &Term> {
        let goals = self.body.iter().flat_map(|goal| match goal {
            Goal::Count(_, goals, ..) => &goals[..],
            goal => std::slice::from_ref(goal),
        });
        goals.filter_map(|goal| {
            if let Goal::Holds(literal) | Goal::Not(literal) = goal { Some(literal) } else { None }
        })
    }

    /// Whether more facts can only make the body true, never false.
    pub fn is_monotone(&self) -> bool {
        let is_plain = |goal: &Goal| matches!(goal, Goal::Holds(_) | Goal::Compare(..));
        self.body.iter().all(|goal| match goal {
            Goal::Count(_, goals, operator, _) => {
                operator.starts_with('>') && goals.iter().all(is_plain)
            }
            goal => is_plain(goal),
        })
    }
}

/// The statements of a file, and the lines of those that are beyond this reader. A statement that
/// is not ASP at all is an error, with its line.
pub fn read(text: &str) -> Result<(Vec<Statement>, Vec<usize>), (usize, String)> {
    let (text, syntax) = (respell(text), Syntax::default());
    let (mut heap, mut atoms) = (Heap::default(), Atoms::default());
    let mut reader = Reader::new(&text, Lifetime::Permanent);
    let (mut statements, mut unsupported) = (Vec::new(), Vec::new());
    loop {
        let start = reader.position();
        match reader.read(&mut heap, &mut atoms, &syntax) {
            Ok(None) => return Ok((statements, unsupported)),
            Ok(Some(read)) => match heap
                .export(&atoms, read.term)
                .ok()
                .and_then(|term| statement(&term, read.line))
            {
                Some(statement) => statements.push(statement),
                None => unsupported.push(read.line),
            },
            Err(error)
                if text[start..reader.position()].contains(['#', '{', '~', '@'])
                    || text[start..reader.position()].contains("..") =>
            {
                unsupported.push(error.line);
            }
            Err(error) => return Err((error.line, error.message().to_string())),
        }
    }
}

/// Drops comments, and spells `(a,)`, `!=`, `<=`, `not` and `#count` as Prolog. Lines keep their numbers.
fn respell(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    while let Some(first) = rest.chars().next() {
        let until = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let length = match first {
            '%' if rest.starts_with("%*") => until("*%", 2),
            '%' => until("\n", 1),
            '#' if rest.len() == text.len() && !rest.starts_with("#count") => until("\n", 1),
            '"' => until("\"", 1),
            '#' if rest.starts_with("#count") => "#count".len(),
            '!' | '<' if rest[1..].starts_with('=') => 2,
            ':' if rest.starts_with(":-") => 2,
            _ if is_word(first) => rest.find(|character| !is_word(character)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let is_comment = first == '%' || first == '#' && rest.len() == text.len();
        let (token, after) = rest.split_at(length);
        match token {
            _ if is_comment => out.extend(token.matches('\n')),
            "," if after.trim_start().starts_with(')') => out += ",'$end'",
            "." if !after.starts_with('.') && !out.ends_with('.') => out += ". ",
            ":-" => out += " :- ",
            "!=" => out += " \\= ",
            "<=" => out += " =< ",
            "not" => out += " \\+ ",
            "#count" => out += " '#count' - ",
            _ => out += token,
        }
        rest = after;
    }
    out
}

fn statement(term: &Term, line: usize) -> Option<Statement> {
    let (head, body) = match term.parts() {
        Some((":-", [body])) => (None, goals(body.conjuncts(), true)?),
        Some((":-", [head, body])) => (Some(literal(head)?), goals(body.conjuncts(), true)?),
        _ => (Some(literal(term)?), Vec::new()),
    };
    Some(Statement { head, body, line })
}

fn goals(terms: Vec<&Term>, may_count: bool) -> Option<Vec<Goal>> {
    let mut goals: Vec<Goal> =
        terms.into_iter().map(|term| goal(term, may_count)).collect::<Option<_>>()?;
    goals.sort_by_key(|goal| match goal {
        Goal::Holds(_) => 0,
        Goal::Compare(_, operator, _) if operator == "=" => 1,
        _ => 2,
    });
    (goals.len() <= MAX_GOALS).then_some(goals)
}

fn goal(term: &Term, may_count: bool) -> Option<Goal> {
    match term.parts()? {
        ("\\+", [inner]) => Some(Goal::Not(literal(inner)?)),
        (operator @ ("=" | "==" | "\\=" | "<" | "=<" | ">" | ">="), [left, right]) => {
            let (operator, mirrored) = match operator {
                "=" | "==" => ("=", "="),
                "<" => ("<", ">"),
                ">" => (">", "<"),
                "=<" => ("=<", ">="),
                ">=" => (">=", "=<"),
                other => (other, other),
            };
            match (counted(left).filter(|_| may_count), counted(right).filter(|_| may_count)) {
                (Some((tuple, goals)), _) => {
                    Some(Goal::Count(tuple, goals, operator.into(), value(right)?))
                }
                (_, Some((tuple, goals))) => {
                    Some(Goal::Count(tuple, goals, mirrored.into(), value(left)?))
                }
                _ => Some(Goal::Compare(value(left)?, operator.into(), value(right)?)),
            }
        }
        _ => Some(Goal::Holds(literal(term)?)),
    }
}

/// The tuple and the goals of `#count{A, B : first, second}`.
fn counted(term: &Term) -> Option<(Term, Vec<Goal>)> {
    let ("-", [keyword, braces]) = term.parts()? else { return None };
    let (Some("#count"), ("{}", [inside])) = (keyword.as_atom(), braces.parts()?) else {
        return None;
    };
    let parts = inside.conjuncts();
    let colon = parts.iter().position(|part| matches!(part.parts(), Some((":", [_, _]))))?;
    let [last, first] = parts[colon].args() else { return None };
    let tuple: Option<Vec<Term>> =
        parts[..colon].iter().copied().chain([last]).map(value).collect();
    Some((
        Term::compound(TUPLE, tuple?),
        goals([first].into_iter().chain(parts[colon + 1..].iter().copied()).collect(), false)?,
    ))
}

fn literal(term: &Term) -> Option<Term> {
    term.name().filter(|name| name.starts_with(char::is_alphabetic)).and_then(|_| value(term))
}

/// A term with its tuples marked, unless it has arithmetic, pools or intervals.
fn value(term: &Term) -> Option<Term> {
    let is_plain = |part: &Term| {
        part.args().is_empty()
            || part.name().is_some_and(|name| name == "," || name.starts_with(char::is_alphabetic))
    };
    let mut term = term.subterms().all(is_plain).then(|| term.clone())?;
    // Each sweep marks the outermost tuples.
    while term.subterms().any(|part| matches!(part.parts(), Some((",", [_, _])))) {
        term = term.rewrite(|part| {
            let items =
                part.conjuncts().into_iter().filter(|item| item.as_atom() != Some(TUPLE_END));
            matches!(part.parts(), Some((",", [_, _])))
                .then(|| Term::compound(TUPLE, items.cloned()))
        });
    }
    Some(term)
}
