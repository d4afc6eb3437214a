//! Filters for evenly spaced samples.

use std::ops::{Add, Mul};

use super::Real;

/// Gaussian smoothing over `sigma` samples.
///
/// Each value comes from a line fitted to its neighbours, so a steady motion stays steady to the very ends.
pub fn smoothed<V>(values: &[V], sigma: f32) -> Vec<V>
where
    V: Copy + Add<Output = V> + Mul<f32, Output = V>,
{
    let reach = (3.0 * sigma) as usize + 1;
    let bell: Vec<f32> = (0..=reach).map(|k| libm::expf(-0.5 * (k * k) as f32 / (sigma * sigma))).collect();
    let smooth_at = |centre: usize| {
        let window = (centre.saturating_sub(reach)..values.len().min(centre + reach + 1))
            .map(|index| (values[index], index as f32 - centre as f32, bell[index.abs_diff(centre)]));
        let [s0, s1, s2] =
            window.clone().fold([0.0, 0.0, 1e-6], |[a, b, c], (_, x, w)| [a + w, b + w * x, c + w * x * x]);
        // Summed as differences, which keep their precision far from the origin.
        let here = values[centre];
        let share = |x: f32, w: f32| w * (s2 - s1 * x) / (s0 * s2 - s1 * s1);
        here + window.fold(here * 0.0, |sum, (value, x, w)| sum + (value + here * -1.0) * share(x, w))
    };
    (0..values.len()).map(smooth_at).collect()
}

/// The value at a fractional index, along a Catmull-Rom spline. Beyond the ends it stays as it is there.
pub fn sample<V>(values: &[V], at: f32) -> V
where
    V: Copy + Add<Output = V> + Mul<f32, Output = V>,
{
    let [first, rest @ ..] = spline_weights(values.len(), at).map(|(index, weight)| values[index] * weight);
    rest.into_iter().fold(first, V::add)
}

/// The indices and weights that [`sample`] sums.
pub fn spline_weights(len: usize, at: f32) -> [(usize, f32); 4] {
    let at = at.within(0.0, (len - 1) as f32);
    let (index, last) = (at as usize, len - 1);
    let t = at - index as f32;
    [
        (index, 1.0 + t * t * (1.5 * t - 2.5)),
        (index.saturating_sub(1), t * (t * (1.0 - 0.5 * t) - 0.5)),
        ((index + 1).min(last), t * (0.5 + t * (2.0 - 1.5 * t))),
        ((index + 2).min(last), t * t * (0.5 * t - 0.5)),
    ]
}

/// The value that `share` of the others lie below, or 0 if there are none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values.get((share * values.len().saturating_sub(1) as f32 + 0.5) as usize).copied().unwrap_or(0.0)
}

/// The mean, or zero if there are no values.
pub fn mean<V>(values: impl IntoIterator<Item = V>) -> V
where
    V: Default + Add<Output = V> + Mul<f32, Output = V>,
{
    let (sum, count) = values.into_iter().fold((V::default(), 0.0), |(sum, count), v| (sum + v, count + 1.0));
    sum * (1.0 / f32::at_least(count, 1.0))
}

/// Angles with whole turns added so that none jumps.
pub fn unwrapped(angles: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let follow = |last: &mut f32, angle: f32| {
        *last += (angle - *last).wrapped();
        Some(*last)
    };
    angles.into_iter().scan(0.0, follow).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoothing_removes_a_ripple_and_keeps_a_ramp_to_its_ends() {
        let rippled: Vec<f32> = (0..60).map(|i| 0.5 * i as f32 + [0.2, -0.2][i % 2]).collect();
        for (index, value) in smoothed(&rippled, 5.0).into_iter().enumerate() {
            assert!((value - 0.5 * index as f32).abs() < 0.07, "{value} at {index}");
        }
        assert_eq!(smoothed(&[3.0], 2.0), [3.0]);
    }

    #[test]
    fn sampling_follows_a_parabola_exactly() {
        let squares: Vec<f32> = (0..6).map(|i| (i * i) as f32).collect();
        assert!((sample(&squares, 2.5) - 6.25).abs() < 1e-5);
        assert_eq!((sample(&squares, -3.0), sample(&squares, 9.0)), (0.0, 25.0));
    }
}
