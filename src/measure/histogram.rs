//! Percentiles of any number of values, in a few hundred bytes.
//!
//! Every walker has a dozen of these, which rules out the kilobytes that a general histogram starts with.

use crate::math::Real;

/// Dropping this many bits of an `f32` leaves its exponent and 5 bits: 32 bins to an octave.
const DROPPED_BITS: u32 = 18;
/// In knees. Whatever is greater shares the last bin.
const GREATEST: f32 = 65_536.0;

/// Counts of values in bins that are 2-3% wide, or a 32nd of the knee wide below it. Bin 0 holds the zeros.
#[derive(Clone, Debug)]
pub struct Histogram {
    knee: f32,
    counts: Vec<u32>,
    greatest: f32,
}

impl Histogram {
    pub fn new(knee: f32) -> Self {
        Self { knee, counts: Vec::new(), greatest: 0.0 }
    }

    /// A negative value counts as zero.
    pub fn add(&mut self, value: f32) {
        let knees = (value / self.knee).at_most(GREATEST);
        let above_one = |number: f32| (number.to_bits() - 1f32.to_bits()) >> DROPPED_BITS;
        let bin = if knees > 0.0 { 1 + above_one(1.0 + knees) as usize } else { 0 };
        if bin >= self.counts.len() {
            self.counts.reserve_exact(bin + 1 - self.counts.len());
            self.counts.resize(bin + 1, 0);
        }
        self.counts[bin] += 1;
        self.greatest = value.at_least(self.greatest);
    }

    pub fn count(&self) -> u64 {
        self.counts.iter().map(|&count| u64::from(count)).sum()
    }

    /// The middle of each bin, and its count.
    pub fn bins(&self) -> impl Iterator<Item = (f32, u32)> {
        let middle = |bin: usize| top_of(bin.saturating_sub(1), self.knee).mix(top_of(bin, self.knee), 0.5);
        self.counts.iter().enumerate().map(move |(bin, &count)| (middle(bin), count))
    }

    /// The value that `share` of those in all the `parts` lie below. The greatest, at 1, is exact.
    pub fn quantile<'a>(parts: impl Iterator<Item = &'a Self>, share: f64) -> Option<f64> {
        let (mut counts, mut greatest, mut knee) = (Vec::<u64>::new(), 0.0, 0.0);
        for part in parts {
            counts.resize(counts.len().max(part.counts.len()), 0);
            counts.iter_mut().zip(&part.counts).for_each(|(sum, &count)| *sum += u64::from(count));
            (greatest, knee) = (part.greatest.at_least(greatest), part.knee);
        }
        let last = counts.iter().sum::<u64>().checked_sub(1)?;
        let ranked = |mut rank: u64| {
            if rank >= last {
                return f64::from(greatest);
            }
            let mut bin = 0;
            while rank >= counts[bin] {
                rank -= counts[bin];
                bin += 1;
            }
            let within = (rank as f32 + 0.5) / counts[bin] as f32;
            f64::from(top_of(bin.saturating_sub(1), knee).mix(top_of(bin, knee).at_most(greatest), within))
        };
        let position = share * last as f64;
        let (below, above) = (ranked(position as u64), ranked(position as u64 + 1));
        Some(below + (above - below) * position.fract())
    }
}

fn top_of(bin: usize, knee: f32) -> f32 {
    (f32::from_bits(1f32.to_bits() + ((bin as u32) << DROPPED_BITS)) - 1.0) * knee
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn nothing_has_no_percentile_and_zeros_stay_zero() {
        let mut histogram = Histogram::new(1.0);
        assert_eq!(Histogram::quantile([&histogram].into_iter(), 0.5), None);
        [0.0, -3.0, 0.0, 1e30].into_iter().for_each(|value| histogram.add(value));
        assert_eq!(Histogram::quantile([&histogram].into_iter(), 0.5), Some(0.0));
        assert_eq!(Histogram::quantile([&histogram].into_iter(), 1.0), Some(1e30f32.into()));
        assert!(histogram.counts.len() < 520);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn pooled_percentiles_are_within_a_bin_of_the_sorted_values(
            mut values in prop::collection::vec(0f32..100.0, 1..200),
            share in 0f64..1.0,
        ) {
            let mut parts = [Histogram::new(1.0), Histogram::new(1.0)];
            values.iter().enumerate().for_each(|(index, &value)| parts[index % 2].add(value));
            values.sort_by(f32::total_cmp);
            let position = share * (values.len() - 1) as f64;
            let exact = values[position as usize].mix(values[position.ceil() as usize], position.fract() as f32);
            let found = Histogram::quantile(parts.iter(), share).unwrap() as f32;
            prop_assert!((found - exact).abs() <= (1.0 + exact) / 32.0, "{found} for {exact}");
        }
    }
}
