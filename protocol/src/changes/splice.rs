//! The difference between two lists.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::invalid::Invalid;

/// Going on from the splice before: so many items are kept, so many removed, and these inserted.
/// Whatever comes after the last splice is kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splice<T> {
    pub keep: u32,
    pub remove: u32,
    pub insert: Vec<T>,
}

/// The new list. Each item that is kept goes through `on_kept`, in order.
pub fn apply<T: Clone>(
    old: &[T],
    splices: &[Splice<T>],
    mut on_kept: impl FnMut(&T) -> T,
) -> Result<Vec<T>, Invalid> {
    let too_long = || Invalid("a change is to something that was never sent".into());
    let mut new = Vec::with_capacity(old.len());
    let mut rest = old;
    for splice in splices {
        let split = rest.split_at_checked(splice.keep as usize);
        let (kept, after) = split.ok_or_else(too_long)?;
        rest = after.get(splice.remove as usize..).ok_or_else(too_long)?;
        new.extend(kept.iter().map(&mut on_kept));
        new.extend_from_slice(&splice.insert);
    }
    new.extend(rest.iter().map(on_kept));
    Ok(new)
}

/// Makes splices from a walk along the two lists.
pub struct Splicer<T> {
    splices: Vec<Splice<T>>,
    /// Since the last splice.
    kept: usize,
}

impl<T: Clone> Splicer<T> {
    pub fn new() -> Self {
        Self {
            splices: Vec::new(),
            kept: 0,
        }
    }

    pub fn keep(&mut self, count: usize) {
        self.kept += count;
    }

    pub fn replace(&mut self, remove: usize, insert: &[T]) {
        if remove == 0 && insert.is_empty() {
            return;
        }
        match self.splices.last_mut() {
            Some(last) if self.kept == 0 => {
                last.remove += remove as u32;
                last.insert.extend_from_slice(insert);
            }
            _ => self.splices.push(Splice {
                keep: std::mem::take(&mut self.kept) as u32,
                remove: remove as u32,
                insert: insert.to_vec(),
            }),
        }
    }

    pub fn finish(self) -> Vec<Splice<T>> {
        self.splices
    }
}

pub enum Pairing<'a, T> {
    OnlyOld(&'a T),
    OnlyNew(&'a T),
    Both(&'a T, &'a T),
}

/// Every item of both lists, in order, paired by key. One that has changed places may be unpaired.
pub fn pair_up<'a, T, K: Ord>(
    old: &'a [T],
    new: &'a [T],
    key: impl Fn(&T) -> K,
) -> Vec<Pairing<'a, T>> {
    let old_places: BTreeMap<K, usize> = old.iter().map(&key).zip(0..).collect();
    let mut pairings = Vec::with_capacity(new.len());
    let mut next_old = 0;
    for item in new {
        match old_places.get(&key(item)) {
            Some(&place) if place >= next_old => {
                pairings.extend(old[next_old..place].iter().map(Pairing::OnlyOld));
                pairings.push(Pairing::Both(&old[place], item));
                next_old = place + 1;
            }
            _ => pairings.push(Pairing::OnlyNew(item)),
        }
    }
    pairings.extend(old[next_old..].iter().map(Pairing::OnlyOld));
    pairings
}

/// For items that are either the same or not.
pub fn between<T: Copy + Ord>(old: &[T], new: &[T]) -> Vec<Splice<T>> {
    let mut splicer = Splicer::new();
    if old != new {
        for pairing in pair_up(old, new, |&item| item) {
            match pairing {
                Pairing::OnlyOld(_) => splicer.replace(1, &[]),
                Pairing::OnlyNew(&item) => splicer.replace(0, &[item]),
                Pairing::Both(..) => splicer.keep(1),
            }
        }
    }
    splicer.finish()
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_list_is_rebuilt_from_any_other(old in vec(0..9u8, 0..12), new in vec(0..9u8, 0..12)) {
            prop_assert_eq!(apply(&old, &between(&old, &new), Clone::clone), Ok(new));
        }
    }

    #[test]
    fn a_splice_cannot_reach_past_the_end() {
        let fits = |keep, remove| {
            let insert = Vec::new();
            apply(
                &[1, 2],
                &[Splice {
                    keep,
                    remove,
                    insert,
                }],
                Clone::clone,
            )
            .is_ok()
        };
        assert!(fits(2, 0) && fits(1, 1));
        assert!(!fits(3, 0) && !fits(1, 2) && !fits(u32::MAX, u32::MAX));
    }
}
