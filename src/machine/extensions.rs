//! The state that higher layers keep in a machine, one value of each type.

use std::any::{Any, TypeId};

/// The collector does not look here: keep owned terms and interned or pinned atoms, not cells.
#[derive(Default)]
pub struct Extensions(Vec<(TypeId, Box<dyn Any>)>);

impl Extensions {
    /// This machine's `T`, made on first use. It moves between threads with the machine, so
    /// it must be `Send` but for the machine's own clauses.
    pub fn get<T: Default + 'static>(&mut self) -> &mut T {
        let at =
            self.0.iter().position(|entry| entry.0 == TypeId::of::<T>()).unwrap_or_else(|| {
                self.0.push((TypeId::of::<T>(), Box::<T>::default()));
                self.0.len() - 1
            });
        self.0[at].1.downcast_mut().expect("values are keyed by their type")
    }
}
