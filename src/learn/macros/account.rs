//! What each tree of macros has saved and cost, in tenths of an inference.

use crate::machine::{Limit, Machine, builtins};
use crate::term::{Attributes, Cell, Error, Result};

builtins! {
    /// The macros of Tree may be tried.
    effect "$macro_ready"(Tree) => ready;
    /// An inference limit is in force.
    effect "$macros_bypassed"() => |m, []| Ok(is_limited(m));
    /// Credits Tree, and its macro in Slot, with a hit.
    effect "$macro_hit"(Tree, Slot, Saving) => hit;
    /// Charges Tree for a call that no macro answered. Fails if it is time to learn from one.
    effect "$macro_miss"(Tree, Cost) => miss;
    /// Value is that of a Counter of Tree.
    effect "$macro_counter"(Tree, Counter, Value) => |m, [tree, name, value]| {
        let held = *counter(m, tree, name)?;
        m.unify(value, Cell::int(held.clamp(Cell::MIN_INT, Cell::MAX_INT)))
    };
    /// Gives a Counter of Tree a Value.
    effect "$set_macro_counter"(Tree, Counter, Value) => |m, [tree, name, value]| {
        *counter(m, tree, name)? = m.int_arg(value)?;
        Ok(true)
    };
    /// A stored copy of Term takes this many Cells.
    effect "$stored_size"(Term, Cells) => |m, [term, cells]| {
        let size = m.heap.record(term, Attributes::Drop).cells().len();
        m.unify(cells, Cell::int(size as i64))
    };
}

const MOST_TREES: usize = 1 << 16;
const SLOTS: usize = 512;
/// Old savings must not pay for losses for ever.
const HIGHEST_BALANCE: i64 = 20_000_000;

#[derive(Clone, Default)]
pub(super) struct Account {
    /// The tree is reviewed when this is negative.
    balance: i64,
    saved: i64,
    misses: i64,
    /// A miss is learned from once the inferences made and saved come to this.
    next_lesson: i64,
    /// Not zero if a predicate has changed under the macros.
    pub stale: i64,
    /// How often a static predicate has done so.
    pub epoch: i64,
    /// Whether the macros were learned in strict ISO mode, as 0 or 1.
    iso: i64,
    hits: Vec<i64>,
}

impl Account {
    #[inline]
    fn hits(&mut self, slot: usize) -> &mut i64 {
        self.hits.resize(SLOTS, 0);
        &mut self.hits[slot % SLOTS]
    }
}

#[derive(Default)]
struct Accounts(Vec<Account>);

#[inline]
pub(super) fn account(m: &mut Machine, tree: Cell) -> Result<&mut Account> {
    let index = m.natural_arg(tree)?;
    let accounts = &mut m.state.get::<Accounts>().0;
    if index >= accounts.len() {
        if index >= MOST_TREES {
            return Err(Error::resource("macros"));
        }
        accounts.resize(index + 1, Account::default());
    }
    Ok(&mut accounts[index])
}

/// A counter by its name, or the hits of the slot with this number.
fn counter(m: &mut Machine, tree: Cell, name: Cell) -> Result<&mut i64> {
    let Some(atom) = name.as_atom() else {
        let slot = m.natural_arg(name)?;
        return Ok(account(m, tree)?.hits(slot));
    };
    let field: fn(&mut Account) -> &mut i64 = match m.atoms.text(atom) {
        "balance" => |it| &mut it.balance,
        "saved" => |it| &mut it.saved,
        "misses" => |it| &mut it.misses,
        "next_lesson" => |it| &mut it.next_lesson,
        "stale" => |it| &mut it.stale,
        "epoch" => |it| &mut it.epoch,
        "iso" => |it| &mut it.iso,
        _ => return Err(Error::domain("macro_counter", name)),
    };
    account(m, tree).map(field)
}

fn is_limited(m: &Machine) -> bool {
    m.limit(Limit::Inferences) != Limit::NONE
}

fn ready(m: &mut Machine, [tree]: [Cell; 1]) -> Result<bool> {
    if is_limited(m) {
        // The wrapper's own call must not bring the limit any nearer.
        m.fuel += 1;
        return Ok(false);
    }
    let iso = i64::from(m.flags.iso);
    let account = account(m, tree)?;
    account.stale |= account.iso ^ iso;
    Ok(account.stale == 0 && account.balance >= 0)
}

fn hit(m: &mut Machine, [tree, slot, saving]: [Cell; 3]) -> Result<bool> {
    let (slot, saving) = (m.natural_arg(slot)?, m.int_arg(saving)?);
    let account = account(m, tree)?;
    *account.hits(slot) += 1;
    account.saved = account.saved.saturating_add(saving);
    account.balance = account.balance.saturating_add(saving).min(HIGHEST_BALANCE);
    Ok(true)
}

fn miss(m: &mut Machine, [tree, cost]: [Cell; 2]) -> Result<bool> {
    let (cost, inferences) = (m.int_arg(cost)?, m.inferences());
    let account = account(m, tree)?;
    account.misses += 1;
    account.balance = account.balance.saturating_sub(cost);
    Ok(inferences + account.saved / 10 < account.next_lesson)
}
