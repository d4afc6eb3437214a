//! Least squares in which each equation joins only unknowns that lie near one another.

/// The normal equations, kept as the band below the diagonal. Solving takes time in proportion to their number.
pub struct Banded {
    /// Row after row, the `reach` entries before the diagonal and then the diagonal's.
    matrix: Vec<f64>,
    goals: Vec<f64>,
    reach: usize,
}

impl Banded {
    /// The unknowns of one equation are at most `reach` apart.
    pub fn new(unknowns: usize, reach: usize) -> Self {
        Self { matrix: vec![0.0; unknowns * (reach + 1)], goals: vec![0.0; unknowns], reach }
    }

    /// Asks that the sum of `terms`, each an unknown and its factor, be `goal`. Its error counts `weight` times.
    pub fn ask(&mut self, terms: &[(usize, f32)], goal: f32, weight: f32) {
        for &(row, factor) in terms {
            let factor = f64::from(factor) * f64::from(weight) * f64::from(weight);
            self.goals[row] += factor * f64::from(goal);
            for &(column, other) in terms.iter().filter(|term| term.0 <= row) {
                self.matrix[(row + 1) * self.reach + column] += factor * f64::from(other);
            }
        }
    }

    /// The unknowns with the least sum of squared errors, by Cholesky's method. The equations must fix them all.
    pub fn solve(self) -> Vec<f32> {
        let Self { mut matrix, mut goals, reach } = self;
        let at = |row: usize, column: usize| (row + 1) * reach + column;
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        for row in 0..goals.len() {
            let first = row.saturating_sub(reach);
            for column in first..=row {
                let [own, other] = [row, column].map(|row| &matrix[at(row, first)..at(row, column)]);
                let rest = matrix[at(row, column)] - dot(own, other);
                matrix[at(row, column)] =
                    if column == row { rest.max(1e-18).sqrt() } else { rest / matrix[at(column, column)] };
            }
            let known = dot(&matrix[at(row, first)..at(row, row)], &goals[first..row]);
            goals[row] = (goals[row] - known) / matrix[at(row, row)];
        }
        for row in (0..goals.len()).rev() {
            goals[row] /= matrix[at(row, row)];
            for column in row.saturating_sub(reach)..row {
                goals[column] -= matrix[at(row, column)] * goals[row];
            }
        }
        goals.into_iter().map(|unknown| unknown as f32).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_weight_counts_squared_between_equations_that_disagree() {
        let mut equations = Banded::new(1, 0);
        equations.ask(&[(0, 1.0)], 0.0, 1.0);
        equations.ask(&[(0, 1.0)], 5.0, 2.0);
        assert_eq!(equations.solve(), [4.0]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn equations_that_agree_are_met_exactly(
            truth in prop::collection::vec(-1f32..1.0, 4..40),
            factors in prop::array::uniform3(-2f32..2.0),
        ) {
            let mut equations = Banded::new(truth.len(), 3);
            for (at, &value) in truth.iter().enumerate() {
                equations.ask(&[(at, 1.0)], value, 0.1);
                if at >= 3 {
                    let terms = [(at, factors[0]), (at - 3, factors[1]), (at - 1, factors[2])];
                    equations.ask(&terms, terms.iter().map(|&(at, factor)| truth[at] * factor).sum(), 3.0);
                }
            }
            prop_assert!(equations.solve().iter().zip(&truth).all(|(found, truth)| (found - truth).abs() < 1e-4));
        }
    }
}
