//! From how true the rules are to the value of one output.

use super::norm::{Hedge, SNorm, TNorm, keywords};
use super::shape::{MAX_TERMS, bounded};
use crate::math::{Mask, Real};

/// The most samples of an output's range.
pub const MAX_RESOLUTION: usize = 1000;

#[derive(Clone, Debug)]
pub struct Output {
    /// Where in the caller's outputs it goes.
    pub slot: usize,
    /// What the result is clamped to.
    pub bounds: [f32; 2],
    /// The result when no rule fires.
    pub default: f32,
    /// Keeps the last result, if there is one, in place of the default.
    pub lock_previous: bool,
    pub aggregation: SNorm,
    pub method: Method,
    /// In the order of their terms.
    pub conclusions: Vec<Conclusion>,
}

#[derive(Clone, Debug)]
pub struct Conclusion {
    pub rule: usize,
    pub term: usize,
    /// In the order they are applied.
    pub hedges: Vec<Hedge>,
    pub implication: TNorm,
}

keywords! {
    Defuzzifier {
        Centroid, Bisector, SmallestOfMaximum, MeanOfMaximum, LargestOfMaximum, WeightedAverage, WeightedSum,
    }
}

#[derive(Clone, Debug)]
pub enum Method {
    /// Each term's membership at the same `points`.
    Mamdani {
        defuzzifier: Defuzzifier,
        points: Vec<f32>,
        terms: Vec<Vec<f32>>,
    },
    Sugeno {
        average: bool,
        terms: Vec<Linear>,
    },
    /// The index of the truest term, if it is at least half true. There is no mean of a wave and a clap.
    Choice,
}

#[derive(Clone, Debug)]
pub struct Linear {
    /// Each input, what it is clamped to, and its coefficient.
    pub factors: Vec<(usize, [f32; 2], f32)>,
    pub constant: f32,
}

impl Conclusion {
    /// How true it is, if its rule is this true.
    #[inline(always)]
    fn degree<R: Real>(&self, rule: R) -> R {
        let mut degree = rule;
        for hedge in &self.hedges {
            degree = hedge.of(degree);
        }
        // A rule that does not fire concludes nothing, whatever its hedges would make of zero.
        rule.above(0.0).only(degree)
    }
}

impl Output {
    /// From how true each rule is, and its own `previous` result or NaN.
    #[inline(always)]
    pub fn result<R: Real>(&self, inputs: &[R], degrees: &[R], previous: R) -> R {
        let found = match &self.method {
            Method::Mamdani { defuzzifier, points, terms } => R::from_fn(|lane| {
                let degree =
                    |conclusion: &Conclusion| conclusion.degree(degrees[conclusion.rule].to_lanes()[lane]);
                self.mamdani(degree, *defuzzifier, points, terms).unwrap_or(f32::NAN)
            }),
            Method::Sugeno { average, terms } => self.sugeno(degrees, *average, terms, inputs),
            Method::Choice => self.choice(degrees),
        };
        let previous = if self.lock_previous { previous } else { f32::NAN.into() };
        let result = is_finite(found).either(found, is_finite(previous).either(previous, self.default));
        is_finite(result).either(bounded(result, self.bounds), f32::NAN)
    }

    /// Makes it choose among its terms. Its numbers then mean nothing.
    pub fn make_a_choice(&mut self) {
        (self.method, self.default, self.bounds) = (Method::Choice, f32::NAN, [0.0, MAX_TERMS as f32]);
    }

    /// Each term that a rule concludes, and how true it is.
    pub fn truths(&self, degrees: &[f32]) -> impl Iterator<Item = (usize, f32)> {
        self.by_term().map(|group| (group[0].term, self.truth(group, degrees)))
    }

    /// The conclusions about each term that has any.
    #[inline(always)]
    fn by_term(&self) -> impl Iterator<Item = &[Conclusion]> {
        self.conclusions.chunk_by(|a, b| a.term == b.term)
    }

    #[inline(always)]
    fn truth<R: Real>(&self, conclusions: &[Conclusion], degrees: &[R]) -> R {
        let mut truth = R::zero();
        for conclusion in conclusions {
            truth = self.aggregation.of(truth, conclusion.degree(degrees[conclusion.rule]));
        }
        truth
    }

    #[inline(always)]
    fn choice<R: Real>(&self, degrees: &[R]) -> R {
        let (mut best, mut truest) = (R::zero(), R::zero());
        for group in self.by_term() {
            let truth = self.truth(group, degrees);
            (best, truest) = (truth.above(truest).either(group[0].term as f32, best), truth.at_least(truest));
        }
        truest.below(0.5).either(f32::NAN, best)
    }

    #[inline(always)]
    fn sugeno<R: Real>(&self, degrees: &[R], average: bool, terms: &[Linear], inputs: &[R]) -> R {
        let (mut sum, mut total) = (R::zero(), R::zero());
        for group in self.by_term() {
            let (weight, Linear { factors, constant }) = (self.truth(group, degrees), &terms[group[0].term]);
            let mut value = R::from(*constant);
            for &(input, bounds, factor) in factors {
                value = value + bounded(inputs[input], bounds) * factor;
            }
            (sum, total) = (sum + weight.equals(0.0).either(0.0, weight * value), total + weight);
        }
        total.above(0.0).either(if average { sum / total } else { sum }, f32::NAN)
    }

    /// For one walker: its curve is long enough for the compiler to use every lane on.
    fn mamdani(
        &self,
        degree: impl Fn(&Conclusion) -> f32,
        method: Defuzzifier,
        points: &[f32],
        terms: &[Vec<f32>],
    ) -> Option<f32> {
        let curve = &mut [0.0; MAX_RESOLUTION][..points.len()];
        for conclusion in &self.conclusions {
            let degree = degree(conclusion);
            if degree > 0.0 {
                for (y, &membership) in curve.iter_mut().zip(&terms[conclusion.term]) {
                    *y = self.aggregation.of(*y, conclusion.implication.of(degree, membership));
                }
            }
        }
        let area: f32 = curve.iter().sum();
        (area > 0.0).then(|| defuzzify(method, points, curve, area))?
    }
}

fn defuzzify(method: Defuzzifier, points: &[f32], curve: &[f32], area: f32) -> Option<f32> {
    let samples = points.iter().copied().zip(curve.iter().copied());
    let peaks = || {
        let peak = curve.iter().fold(0.0, |peak, &y| y.at_least(peak));
        // Rounding in a sum leaves a plateau not quite level.
        samples.clone().filter(move |&(_, y)| y >= 0.999_999_5 * peak).map(|(x, _)| x)
    };
    match method {
        // From both ends, so that a gap between two equal halves is split in its middle.
        Defuzzifier::Bisector => {
            Some(halfway(samples.clone(), area)?.mix(halfway(samples.rev(), area)?, 0.5))
        }
        Defuzzifier::SmallestOfMaximum => peaks().next(),
        Defuzzifier::LargestOfMaximum => peaks().next_back(),
        Defuzzifier::MeanOfMaximum => Some(peaks().sum::<f32>() / peaks().count() as f32),
        _ => Some(samples.clone().map(|(x, y)| x * y).sum::<f32>() / area),
    }
}

/// The point by which half of the `area` has gone by, give or take rounding.
fn halfway(mut samples: impl Iterator<Item = (f32, f32)>, area: f32) -> Option<f32> {
    let mut passed = 0.0;
    samples.find_map(|(x, y)| {
        passed += y;
        (passed >= 0.499_99 * area).then_some(x)
    })
}

#[inline(always)]
fn is_finite<R: Real>(value: R) -> R::Mask {
    value.magnitude().below(f32::INFINITY)
}
