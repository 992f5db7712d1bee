//! The state that higher layers keep in a machine, one value of each type.

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;

/// The collector does not look here: keep owned terms and interned or pinned atoms, not cells.
#[derive(Default)]
pub struct Extensions(FxHashMap<TypeId, Box<dyn Any>>);

impl Extensions {
    /// This machine's `T`, made on first use. It moves between threads with the machine, so
    /// it must be `Send` but for the machine's own clauses.
    pub fn get<T: Default + 'static>(&mut self) -> &mut T {
        let value = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
        value.downcast_mut().expect("values are keyed by their type")
    }
}
