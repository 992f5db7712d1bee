//! The machine's side of `table/1`.

use crate::machine::{Machine, builtins};
use crate::term::{Cell, Result};

builtins! {
    /// Forgets the answers of every complete table.
    effect "abolish_all_tables"() => abolish_all;
    /// Tables Head. Combine merges answers that differ only at the Moded argument positions.
    effect "$table"(Head, Moded, Combine) => table;
}

fn abolish_all(m: &mut Machine, []: [Cell; 0]) -> Result<bool> {
    m.abolish_tables(|_| true);
    Ok(true)
}

fn table(m: &mut Machine, [head, moded, combine]: [Cell; 3]) -> Result<bool> {
    let (module, head) = m.strip_module(head)?;
    let (functor, moded) = (m.callable_arg(head)?, m.heap.list_items(moded)?);
    let moded =
        (0..functor.arity()).filter(|&at| moded.contains(&Cell::int(at as i64 + 1))).collect();
    let (pred, combine) =
        (m.predicate_to_change(module, functor)?, m.heap.export(&m.atoms, combine)?);
    m.make_tabled(pred, moded, combine).map(|()| true)
}
