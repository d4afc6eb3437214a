//! From how true the rules are to the value of one output.

use super::norm::{Hedge, SNorm, TNorm, keywords};
use super::shape::{MAX_TERMS, bounded};
use crate::math::{Mask, Real, enter};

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
        terms: Vec<Sampled>,
    },
    Sugeno {
        average: bool,
        terms: Vec<Linear>,
    },
    /// The index of the truest term, if it is at least half true. There is no mean of a wave and a clap.
    Choice,
}

/// A term's memberships, from the `first` point at which it has any to the last.
#[derive(Clone, Debug)]
pub struct Sampled {
    first: usize,
    memberships: Vec<f32>,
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
            Method::Mamdani { defuzzifier, points, terms } => {
                enter!(R, self.mamdani(degrees, *defuzzifier, points, terms))
            }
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

    #[inline(always)]
    fn mamdani<R: Real>(&self, degrees: &[R], method: Defuzzifier, points: &[f32], terms: &[Sampled]) -> R {
        let curve = &mut [R::zero(); MAX_RESOLUTION][..points.len()];
        // Under a maximum, only the truest rule about a term leaves a mark.
        let merges = |one: &Conclusion, next: &Conclusion| {
            (one.term, one.implication, self.aggregation) == (next.term, next.implication, SNorm::Maximum)
                && matches!(one.implication, TNorm::Minimum | TNorm::AlgebraicProduct)
        };
        for group in self.conclusions.chunk_by(merges) {
            let (mut degree, implication, Sampled { first, memberships }) =
                (R::zero(), group[0].implication, &terms[group[0].term]);
            for conclusion in group {
                degree = conclusion.degree(degrees[conclusion.rule]).at_least(degree);
            }
            let fires = degree.above(0.0);
            if fires.any() {
                for (y, &membership) in curve[*first..].iter_mut().zip(memberships) {
                    *y = fires.either(self.aggregation.of(*y, implication.of(degree, membership.into())), *y);
                }
            }
        }
        let (mut area, mut moment) = (R::zero(), R::zero());
        for (&y, &x) in curve.iter().zip(points) {
            (area, moment) = (area + y, moment + y * x);
        }
        let found = match method {
            Defuzzifier::Centroid => moment / area,
            _ => R::from_fn(|lane| {
                let samples = points.iter().zip(&*curve).map(|(&x, y)| (x, y.to_lanes()[lane]));
                defuzzify(method, samples, area.to_lanes()[lane]).unwrap_or(f32::NAN)
            }),
        };
        area.above(0.0).either(found, f32::NAN)
    }
}

impl FromIterator<f32> for Sampled {
    fn from_iter<T: IntoIterator<Item = f32>>(all: T) -> Self {
        let mut memberships: Vec<f32> = all.into_iter().collect();
        memberships.truncate(memberships.iter().rposition(|&own| own != 0.0).map_or(0, |last| last + 1));
        let first = memberships.drain(..memberships.iter().take_while(|&&own| own == 0.0).count()).len();
        Self { first, memberships }
    }
}

/// By a `method` that has to search one walker's curve.
fn defuzzify(
    method: Defuzzifier,
    samples: impl DoubleEndedIterator<Item = (f32, f32)> + Clone,
    area: f32,
) -> Option<f32> {
    let peaks = || {
        let peak = samples.clone().fold(0.0, |peak, (_, y)| y.at_least(peak));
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
        _ => Some(peaks().sum::<f32>() / peaks().count() as f32),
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
