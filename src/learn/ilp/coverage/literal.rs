//! Tests one more literal on the bindings of a body, choosing its constants from the data.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::comparison::Operator;
use super::join::{PROBE_WORK, Probe};
use super::oracle::Need;
use super::{Bindings, Comparison, Data};
use crate::learn::ilp::space::{Arg, Language, Literal};
use crate::learn::ilp::task::Origin;
use crate::learn::ilp::values::{Value, key};

/// The most thresholds, or constants that need the engine, that one literal is tried with.
const MAX_CONSTANTS: usize = 64;

/// A literal that holds for some positive example, and is not redundant.
pub struct Passed {
    pub literal: Literal,
    /// The cases for which the body still holds.
    pub cases: FixedBitSet,
    /// An estimate of the number of solutions.
    pub rows: f64,
}

/// The instances of `literal` that are worth keeping, and whether all of them were tried.
pub fn test_literal(
    data: &Data,
    language: &Language,
    bindings: &Bindings,
    literal: &Literal,
    work: &mut u64,
) -> Result<(Vec<Passed>, bool), Need> {
    let uses = bindings.uses | literal.vars() & language.head_vars();
    let projection = data.sample.projection(uses)?;
    let mut test = Test {
        data,
        language,
        bindings,
        literal,
        cases: projection.witnesses.len(),
        positive_cases: projection.positive_cases,
        work,
        whole: true,
    };
    let form = &language.forms[literal.form];
    let mut passed = if !literal.has_holes() {
        test.exact(literal)?.into_iter().collect()
    } else if let Some(comparison) = form.comparison
        && let Some(passed) = test.compared(comparison)?
    {
        passed
    } else if !form.mode.negated && form.relation().is_some_and(|id| data.tables[id].is_facts()) {
        test.grouped()?
    } else {
        test.proposed()?
    };
    passed.retain(|passed| test.has_positive(&passed.cases));
    Ok((passed, test.whole))
}

struct Test<'a> {
    data: &'a Data,
    language: &'a Language,
    bindings: &'a Bindings,
    literal: &'a Literal,
    cases: usize,
    positive_cases: usize,
    work: &'a mut u64,
    whole: bool,
}

/// The cases and the number of rows for each tuple of constants, in order of first sight.
type Groups = IndexMap<u64, Passed, FxBuildHasher>;

impl Test<'_> {
    fn has_positive(&self, cases: &FixedBitSet) -> bool {
        cases.minimum().is_some_and(|case| case < self.positive_cases)
    }

    fn exact(&mut self, literal: &Literal) -> Result<Option<Passed>, Need> {
        let mut cases = FixedBitSet::with_capacity(self.cases);
        let probe = Probe::new(self.data, self.language, self.bindings, literal)?;
        let tally = probe.scan(true, self.work, |case, _, _| cases.insert(case as usize))?;
        *self.work += self.cases as u64 / 64;
        self.whole &= !tally.overflowed;
        Ok((!tally.idle && !tally.overflowed).then(|| Passed {
            literal: literal.clone(),
            cases,
            rows: tally.rows,
        }))
    }

    /// Looks the literal up with its holes free, and sorts the answers by what fills them.
    fn groups(&mut self) -> Result<Groups, Need> {
        let probe = Probe::new(self.data, self.language, self.bindings, self.literal)?;
        let holes = probe.columns(|arg| arg == Arg::Hole);
        let (mut groups, mut visits) = (Groups::default(), 0);
        let wanted_cases = if self.language.forms[self.literal.form].mode.negated {
            self.cases
        } else {
            self.positive_cases
        };
        // A scan that gains head variables meets cases out of order, so it cannot yet tell
        // that a constant has no positive example.
        let in_order = probe.uses == self.bindings.uses;
        let tally = probe.scan(false, self.work, |case, _, answers| {
            visits += answers.len() as u64;
            for answer in answers {
                let constants = holes.iter().map(|&column| probe.answer(answer)[column]);
                let word = key(constants.clone());
                if let Some(group) = groups.get_mut(&word) {
                    group.cases.insert(case as usize);
                    group.rows += 1.0;
                } else if (case as usize) < wanted_cases || !in_order {
                    let mut cases = FixedBitSet::with_capacity(self.cases);
                    cases.insert(case as usize);
                    let literal = self.literal.filled(&constants.collect::<Vec<_>>());
                    groups.insert(word, Passed { literal, cases, rows: 1.0 });
                }
            }
        })?;
        *self.work +=
            2 * PROBE_WORK * visits + groups.len() as u64 * (100 + self.cases as u64 / 64);
        self.whole &= !tally.overflowed;
        Ok(if tally.overflowed { Groups::default() } else { groups })
    }

    /// Facts answer a call with a constant just as they answer one without.
    fn grouped(&mut self) -> Result<Vec<Passed>, Need> {
        let groups = self.groups()?;
        Ok(groups.into_values().filter(|group| !self.is_idle(group)).collect())
    }

    fn is_idle(&self, passed: &Passed) -> bool {
        let known = self.language.arity() + self.bindings.rows.width;
        let vars = passed.literal.vars();
        vars & self.language.head_vars() & !self.bindings.uses == 0
            && vars.checked_shr(known as u32).unwrap_or(0) == 0
            && passed.rows == self.bindings.rows.len as f64
    }

    /// A rule may only suggest its constants, or need them bound, so each is tried in turn.
    fn proposed(&mut self) -> Result<Vec<Passed>, Need> {
        let mut groups: Vec<Passed> = self.groups()?.into_values().collect();
        groups.retain(|group| !group.literal.args.contains(&Arg::Const(Value::OPEN)));
        if groups.is_empty()
            && self.literal.args.iter().filter(|&&arg| arg == Arg::Hole).count() == 1
        {
            for &arg in &self.literal.args {
                if let Arg::Var(var) = arg
                    && (var as usize) < self.language.arity() + self.bindings.rows.width
                    && self.literal.vars()
                        & self.language.head_vars()
                        & !self.bindings.uses
                        & !(1 << var)
                        == 0
                {
                    groups.extend(self.values_of(var as usize, &[])?);
                }
            }
        }
        if groups.len() > MAX_CONSTANTS {
            groups.sort_by(|a, b| b.rows.total_cmp(&a.rows));
            groups.truncate(MAX_CONSTANTS);
            self.whole = false;
        }
        // The calls that every constant lacks are asked for at once, to save starting over for each.
        let (mut passed, mut lacking) = (Vec::new(), None);
        for group in groups {
            match (self.exact(&group.literal), &mut lacking) {
                (Ok(found), _) => passed.extend(found),
                (Err(Need::Calls(_, _, more)), Some(Need::Calls(_, _, calls))) => {
                    more.iter().for_each(|call| calls.push(call.iter().copied()))
                }
                (Err(need), _) => lacking = Some(need),
            }
        }
        lacking.map_or(Ok(passed), Err)
    }

    /// The literal with each value of `var` as its constant, followed by `extra`.
    fn values_of(&mut self, var: usize, extra: &[Value]) -> Result<Vec<Passed>, Need> {
        let mut groups = Groups::default();
        self.bindings.each_value(self.data, var, self.work, |case, _, value| {
            let group = groups.entry(value.0.into()).or_insert_with(|| Passed {
                literal: self.literal.filled(&[&[value], extra].concat()),
                cases: FixedBitSet::with_capacity(self.cases),
                rows: 0.0,
            });
            group.cases.insert(case as usize);
            group.rows += 1.0;
        })?;
        *self.work += groups.len() as u64 * (100 + self.cases as u64 / 64);
        Ok(groups.into_values().collect())
    }

    /// Decides a comparison without the engine, unless it meets a value it was not tried on.
    fn compared(&mut self, comparison: Comparison) -> Result<Option<Vec<Passed>>, Need> {
        let Arg::Var(var) = self.literal.args[0] else { return Ok(None) };
        if comparison.operator == Operator::Same {
            let mut passed = self.values_of(var as usize, &[Value::OPEN])?;
            passed.retain(|passed| !self.is_idle(passed));
            return Ok(Some(passed));
        }
        let (mut points, mut numeric) = (Vec::new(), true);
        self.bindings.each_value(self.data, var as usize, self.work, |case, _, value| {
            match comparison.number(&self.data.values, value) {
                Some(number) => {
                    points.push((comparison.direction() * number + 0.0, case as usize, value))
                }
                None => numeric = false,
            }
        })?;
        *self.work += 5 * PROBE_WORK * points.len() as u64;
        points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Ok(numeric.then(|| self.thresholds(&points)))
    }

    /// Cuts the sorted `points` after values of positive examples.
    fn thresholds(&mut self, points: &[(f64, usize, Value)]) -> Vec<Passed> {
        // Where every case has one value, a cut that is followed by another positive adds nothing
        // but costs a place, so when there are too many, cuts just before a negative go first.
        let runs: Vec<&[(f64, usize, Value)]> = points.chunk_by(|a, b| a.0 == b.0).collect();
        let is_positive = |point: &(f64, usize, Value)| point.1 < self.positive_cases;
        let mut cuts: Vec<usize> =
            (0..runs.len()).filter(|&run| runs[run].iter().any(is_positive)).collect();
        if cuts.len() > MAX_CONSTANTS {
            self.whole = false;
            let boundary = |&run: &usize| {
                runs.get(run + 1).is_none_or(|next| !next.iter().chain(runs[run]).all(is_positive))
            };
            cuts.retain(boundary);
            let count = cuts.len().min(MAX_CONSTANTS);
            cuts =
                (0..count).map(|nth| cuts[nth * (cuts.len() - 1) / (count - 1).max(1)]).collect();
        }
        let (mut cases, mut rows) = (FixedBitSet::with_capacity(self.cases), 0);
        let (mut passed, mut cuts) = (Vec::new(), cuts.into_iter().peekable());
        for (at, run) in runs.iter().enumerate() {
            run.iter().for_each(|point| cases.insert(point.1));
            rows += run.len();
            if cuts.next_if_eq(&at).is_some() {
                let literal =
                    self.literal.filled(&[run[0].2, runs.get(at + 1).unwrap_or(run)[0].2]);
                passed.push(Passed { literal, cases: cases.clone(), rows: rows as f64 });
            }
        }
        *self.work += passed.len() as u64 * (100 + self.cases as u64 / 64);
        // A test that the domain theory asks for stays, even if no example fails it yet.
        let required = self.language.forms[self.literal.form].mode.origin == Origin::Theory;
        passed.retain(|passed| required || !self.is_idle(passed));
        passed
    }
}
