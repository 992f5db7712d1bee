//! One run of the learner: splits the examples by head, searches, and scores on the engine.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::coverage::{Oracle, Prolog};
use super::heads::{Problem, problems};
use super::search::{Plan, solve};
use super::space::LearnedClause;
use super::task::{Bias, Dialect, Examples, Limits, Mode, Origin, Role, Task, theory};
use super::values::Value;
use super::{Failure, Induced, Options, Rule, Stop, Strategy, diagnosis};
use crate::Term;
use crate::learn::evaluation::{Confusion, stratified_folds};
use crate::machine::Machine;
use crate::term::{Atom, Result};

struct Learner<'a, 'm> {
    oracle: Oracle<'m>,
    bias: Arc<Bias>,
    options: &'a Options,
    theory: &'a [Term],
    notes: Vec<String>,
}

/// Learns from a task whose background is loaded in `module`.
pub fn induce(
    m: &mut Machine,
    module: Atom,
    mut task: Task,
    options: &Options,
) -> std::result::Result<Induced, Failure> {
    let start = Instant::now();
    apply_options(&mut task, options).map_err(Failure::Task)?;
    let Task { bias, values, mut examples, mut test, theory, notes } = task;
    let mut folds = split(&examples, options).map_err(Failure::Task)?;
    if let Some(fold) = options.fold {
        (examples, test) = std::mem::take(&mut folds).swap_remove(fold - 1);
    }
    let runs = 1 + folds.len() as u32;
    let expected_work = Plan::new(options.strategy, false, 0).max_work * u64::from(runs);
    let oracle = Oracle::new(Prolog::new(m, module), values, options, expected_work);
    let mut learner = Learner { oracle, bias: Arc::new(bias), options, theory: &theory, notes };
    // Each run gets an equal share of the time that is left.
    let deadline = |runs_left: u32| {
        let left = |timeout: Duration| timeout.saturating_sub(start.elapsed()) / runs_left;
        options.timeout.and_then(|timeout| Instant::now().checked_add(left(timeout)))
    };
    learner.notes.extend(diagnosis::faults(&mut learner.oracle, &learner.bias, &examples)?);
    let (clauses, mut stop) = learner.learn(&examples, deadline(runs))?;
    let mut pooled = (!folds.is_empty()).then(|| Confusion::new(CLASSES));
    for (done, (training, held_out)) in (1..).zip(&folds) {
        let (clauses, fold_stop) = learner.learn(training, deadline(runs - done))?;
        stop = if fold_stop >= Stop::Timeout { stop.max(fold_stop) } else { stop };
        match &mut pooled {
            Some(pooled) if stop != Stop::Interrupted => {
                pooled.merge(&learner.score(&clauses, held_out)?.0)
            }
            _ => pooled = None,
        }
    }
    let (training, covered) = learner.score(&clauses, &examples)?;
    let rules = learner.rules(&clauses, &covered)?;
    let test = if test.len() > 0 { Some(learner.score(&clauses, &test)?.0) } else { None };
    let Learner { oracle, mut notes, bias, .. } = learner;
    notes.extend(oracle.troubles.into_values());
    if rules.is_empty() {
        notes.push(diagnosis::why_nothing(&bias, &examples, stop));
    }
    let size = rules.iter().map(|rule| 1 + rule.from_theory.len()).sum();
    Ok(Induced {
        rules,
        size,
        training,
        test,
        cross_validation: pooled,
        stop,
        notes,
        had_theory: !theory.is_empty(),
    })
}

const CLASSES: [&str; 2] = ["positive", "negative"];

fn apply_options(task: &mut Task, options: &Options) -> std::result::Result<(), String> {
    let bias = &mut task.bias;
    let bounds = [
        ("max_body", options.max_body, &mut bias.limits.max_body),
        ("max_vars", options.max_vars, &mut bias.limits.max_vars),
    ];
    for (name, given, bound) in bounds {
        *bound = given.unwrap_or(*bound);
        if *bound > Limits::MAX_BODY.min(Limits::MAX_VARS) {
            return Err(format!("{name} can be at most {}", Limits::MAX_BODY));
        }
    }
    bias.invention |= options.invent;
    bias.positives_only |= options.positives_only;
    if !options.theory.is_empty() {
        task.theory.clone_from(&options.theory);
    }
    let is_named = |mode: &Mode, given: &String| {
        let (name, arity) = mode.indicator();
        **given == *name || *given == format!("{name}/{arity}")
    };
    if let Some(unknown) =
        options.relevant.iter().find(|given| !bias.bodies.iter().any(|mode| is_named(mode, given)))
    {
        return Err(format!(
            "{unknown} is given as relevant, but no body declaration has that name"
        ));
    }
    if !options.relevant.is_empty() {
        // A test of values that other literals produce is not an attribute of the examples.
        let head_types: Vec<_> =
            bias.heads.iter().flat_map(|head| &head.slots).map(|slot| slot.kind.clone()).collect();
        let is_test = |mode: &Mode| {
            mode.slots.iter().all(|slot| {
                slot.role == Role::Constant
                    || slot.role == Role::Input && !head_types.contains(&slot.kind)
            })
        };
        bias.bodies.retain(|mode| {
            is_test(mode) || options.relevant.iter().any(|given| is_named(mode, given))
        });
        bias.determinations.retain(|(head, called)| {
            head == called || bias.bodies.iter().any(|mode| mode.indicator() == *called)
        });
    }
    if bias.heads.is_empty() {
        return Err("there is no modeh/2 declaration to say what should be learned".into());
    }
    Ok(())
}

/// The training and held-out examples of each fold.
fn split(
    examples: &Examples,
    options: &Options,
) -> std::result::Result<Vec<(Examples, Examples)>, String> {
    let folds = options.folds.unwrap_or(0);
    if options.fold.is_some_and(|fold| !(1..=folds).contains(&fold)) {
        return Err(format!("the fold must be from 1 to the number of folds, which is {folds}"));
    }
    if options.folds.is_none() {
        return Ok(Vec::new());
    }
    let all: Vec<Value> = examples.iter().collect();
    let classes: Vec<usize> =
        (0..all.len()).map(|at| usize::from(at >= examples.positives.len())).collect();
    let subset = |members: &[usize]| {
        let mut subset = Examples::default();
        members.iter().for_each(|&at| subset.push(classes[at] == 0, all[at]));
        subset
    };
    let splits =
        stratified_folds(&classes, folds, options.seed).map_err(|error| error.to_string())?;
    Ok(splits.iter().map(|split| (subset(&split.training), subset(&split.validation))).collect())
}

impl Learner<'_, '_> {
    fn learn(
        &mut self,
        examples: &Examples,
        deadline: Option<Instant>,
    ) -> Result<(Vec<LearnedClause>, Stop)> {
        self.oracle.deadline = deadline;
        self.oracle.prolog.release_names();
        self.oracle.halt.take_if(|halt| *halt == Stop::Timeout);
        let (bias, mut examples) = (self.bias.clone(), examples.without_contradictions());
        let (mut clauses, mut stop, mut parts) = (Vec::new(), Stop::Smallest, 0);
        for (at, head) in bias.heads.iter().enumerate() {
            if bias.heads[..at].iter().any(|earlier| earlier.indicator() == head.indicator()) {
                let covered = self.score(&clauses, &examples)?.1.positives;
                let covered: rustc_hash::FxHashSet<Value> = covered.into_iter().collect();
                examples.positives.retain(|example| !covered.contains(example));
                parts += 1;
            }
            for problem in problems(&mut self.oracle, head, &examples)? {
                let (learned, own_stop) = self.learn_head(problem)?;
                clauses.extend(learned);
                stop = stop.max(own_stop);
            }
        }
        if let Some(error) = self.oracle.failure.take() {
            return Err(error);
        }
        let names: Vec<_> = clauses.iter().map(LearnedClause::indicator).collect();
        clauses
            .sort_by_cached_key(|clause| names.iter().position(|name| *name == clause.indicator()));
        let stop = if parts > 0 && stop.is_proved() { Stop::Exhausted } else { stop };
        Ok((clauses, self.oracle.halt.unwrap_or(stop)))
    }

    fn learn_head(&mut self, mut problem: Problem) -> Result<(Vec<LearnedClause>, Stop)> {
        let (bias, options) = (&self.bias, self.options);
        let bodies = bias.bodies_for(&problem.head);
        let mut plan = Plan::new(options.strategy, options.noisy, options.seed);
        let pieces =
            theory::pieces(self.oracle.prolog.machine(), self.theory, &problem.head, &bodies)?;
        if bias.positives_only
            || problem.sample.negatives() == 0
                && bias.dialect == Dialect::Modes
                && pieces.is_empty()
        {
            plan.wrong_cost =
                problem.add_random_instances(&mut self.oracle, &bodies, options.seed)?;
        }
        self.oracle.data.sample = problem.sample;
        // The theory is believed for as long as it explains the examples.
        if !pieces.is_empty() && !options.noisy {
            let whole =
                Arc::new(Bias { believes_theory: true, invention: false, ..Bias::clone(bias) });
            let plan = Plan::new(Strategy::Auto, false, options.seed);
            let solution = solve(&mut self.oracle, &whole, &problem.head, &pieces, &plan)?;
            if solution.errors == 0 {
                return Ok((solution.clauses, solution.stop.max(Stop::Explained)));
            }
        }
        let bodies: Vec<Mode> = pieces.into_iter().chain(bodies).collect();
        let solution = solve(&mut self.oracle, bias, &problem.head, &bodies, &plan)?;
        // A piece of the theory counts as one literal in the search, and as several when printed.
        let has_pieces = bodies.iter().any(|mode| mode.origin == Origin::Theory);
        Ok((
            solution.clauses,
            if has_pieces { solution.stop.max(Stop::Exhausted) } else { solution.stop },
        ))
    }

    /// Runs a program on the engine. Also returns the examples that it proves.
    fn score(
        &mut self,
        clauses: &[LearnedClause],
        examples: &Examples,
    ) -> Result<(Confusion, Examples)> {
        let covered = self.proved(clauses, None, examples)?;
        let mut confusion = Confusion::new(CLASSES);
        for (class, (all, proved)) in
            [(&examples.positives, &covered.positives), (&examples.negatives, &covered.negatives)]
                .into_iter()
                .enumerate()
        {
            confusion.add(class, 0, proved.len());
            confusion.add(class, 1, all.len() - proved.len());
        }
        Ok((confusion, covered))
    }

    /// The examples that a program proves, with any of its clauses at the top or with `top`.
    fn proved(
        &mut self,
        clauses: &[LearnedClause],
        top: Option<&Term>,
        examples: &Examples,
    ) -> Result<Examples> {
        let program: Vec<Term> = clauses.iter().map(|learned| learned.clause.clone()).collect();
        let Oracle { prolog, data, troubles, .. } = &mut self.oracle;
        let (covered, trouble) = prolog.prove_all(&data.values, &program, top, examples)?;
        troubles.extend(trouble.filter(|_| top.is_none()).map(|text| ("program".to_owned(), text)));
        Ok(covered)
    }

    fn rules(&mut self, clauses: &[LearnedClause], covered: &Examples) -> Result<Vec<Rule>> {
        let mut rules = Vec::new();
        for learned in clauses {
            let invented =
                !self.bias.heads.iter().any(|head| head.indicator() == learned.indicator());
            let own = if clauses.len() == 1 {
                covered
            } else {
                &self.proved(clauses, Some(&learned.clause), covered)?
            };
            let (clause, from_theory) = (learned.clause.clone(), learned.from_theory.clone());
            rules.push(Rule {
                clause,
                positives: own.positives.len(),
                negatives: own.negatives.len(),
                invented,
                from_theory,
            });
        }
        Ok(rules)
    }
}
