//! Animation curves.

use crate::math::{Real, hermite};

/// The cubic spline through some keys. It has no jump in acceleration, and holds its end values.
#[derive(Clone, Debug)]
pub struct Curve {
    /// Time and value, in order of time.
    keys: Vec<(f32, f32)>,
    slopes: Vec<f32>,
}

impl Curve {
    /// Starts and ends at rest.
    pub fn through(keys: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self::sloped(keys, [0.0; 2])
    }

    /// Starts and ends with the given slopes. It takes at least two keys.
    pub fn sloped(keys: impl IntoIterator<Item = (f32, f32)>, [first, last]: [f32; 2]) -> Self {
        let keys: Vec<_> = keys.into_iter().collect();
        let mut slopes = vec![last; keys.len()];
        slopes[0] = first;
        // Each sweep at least halves the error, so these use up an `f32`'s precision.
        for _ in 0..24 {
            for (i, near) in keys.windows(3).enumerate() {
                let (before, after) = (near[1].0 - near[0].0, near[2].0 - near[1].0);
                let pull_before = 3.0 * (near[1].1 - near[0].1) / before - slopes[i];
                let pull_after = 3.0 * (near[2].1 - near[1].1) / after - slopes[i + 2];
                slopes[i + 1] = (pull_before * after + pull_after * before) / (2.0 * (before + after));
            }
        }
        Self { keys, slopes }
    }

    pub fn at(&self, time: f32) -> f32 {
        let next = self.keys.partition_point(|key| key.0 <= time).clamp(1, self.keys.len() - 1);
        let ((start, from), (end, to)) = (self.keys[next - 1], self.keys[next]);
        let span = end - start;
        let t = ((time - start) / span).within(0.0, 1.0);
        from + hermite(0.0, self.slopes[next - 1] * span, t)
            + hermite(to - from, -self.slopes[next] * span, 1.0 - t)
    }
}
