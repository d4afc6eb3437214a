//! Who is present. State is kept for them alone, so walkers who have left or are yet to come cost nothing.

/// The ids of those present, in order, and how they changed at the last update.
#[derive(Clone, Debug, Default)]
pub struct ActiveSet {
    ids: Vec<u32>,
    before: Vec<u32>,
    changed: bool,
}

impl ActiveSet {
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// Takes the ids of those who are present now, in order. Returns whether anyone came or went.
    pub fn update(&mut self, present: impl IntoIterator<Item = u32>) -> bool {
        std::mem::swap(&mut self.ids, &mut self.before);
        self.ids.clear();
        self.ids.extend(present);
        self.changed = self.ids != self.before;
        self.changed
    }

    /// Makes everyone a newcomer, for state that is kept from now on.
    pub fn forget(&mut self) {
        self.before.clear();
        self.changed = true;
    }

    /// Brings `states`, one for each who was present before the last update, into line with it. `enter` makes
    /// the state of a newcomer. Returns the states of those who left.
    pub fn follow<T>(&self, states: &mut Vec<T>, mut enter: impl FnMut(u32) -> T) -> Vec<T> {
        let mut left = Vec::new();
        if self.changed {
            let old = std::mem::replace(states, Vec::with_capacity(self.ids.len()));
            let mut old = self.before.iter().zip(old).peekable();
            for &id in &self.ids {
                left.extend(
                    std::iter::from_fn(|| old.next_if(|(old, _)| **old < id)).map(|(_, state)| state),
                );
                states
                    .push(old.next_if(|(old, _)| **old == id).map_or_else(|| enter(id), |(_, state)| state));
            }
            left.extend(old.map(|(_, state)| state));
        }
        left
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn state_stays_with_its_walker_whoever_comes_and_goes(
            calls in prop::collection::vec(prop::collection::btree_set(0u32..6, 0..6), 1..12),
        ) {
            let (mut active, mut states, mut before) = (ActiveSet::default(), Vec::new(), BTreeSet::new());
            for (call, present) in calls.into_iter().enumerate() {
                prop_assert_eq!(active.update(present.iter().copied()), present != before);
                let left = active.follow(&mut states, |id| (id, call));
                prop_assert!(left.iter().map(|(id, _)| id).eq(before.difference(&present)));
                prop_assert!(states.iter().map(|(id, _)| id).eq(&present));
                prop_assert!(states.iter().all(|(id, since)| before.contains(id) == (*since < call)));
                before = present;
            }
        }
    }
}
