//! Predicates as tables, for the learners of determinations and decision trees.

use super::{Engine, Error, Result};
use crate::learn::table::Table;
use crate::term::Term;

impl Engine {
    /// The answers of a predicate as a table, given a name for each of its arguments.
    ///
    /// # Errors
    /// If the predicate raises an error or has no answers.
    pub fn table(&mut self, predicate: &str, columns: &[impl AsRef<str>]) -> Result<Table> {
        let goal = Term::compound(predicate, (0..columns.len()).map(Term::Var));
        let mut rows: Vec<Vec<Term>> = Vec::new();
        for answer in self.query(goal)? {
            rows.push(answer?.bindings().map(|(_, value)| value.clone()).collect());
        }
        Table::from_rows(columns.iter().map(AsRef::as_ref), rows).map_err(Error::other)
    }
}
