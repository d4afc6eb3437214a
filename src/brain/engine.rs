//! The compiled evaluator. Names are gone, output shapes are sampled, and all scratch space is on the stack.

use super::norm::{Hedge, SNorm, TNorm, keywords};
use super::shape::Shape;
use crate::math::{Mask, Real, enter};

/// The most terms of all inputs together, and of each output.
pub const MAX_TERMS: usize = 128;
pub const NEGATED: u8 = MAX_TERMS as u8;
pub const MAX_RULES: usize = 512;
/// The most parentheses open at once.
pub const MAX_NESTING: usize = 14;
/// The most samples of an output's range.
pub const MAX_RESOLUTION: usize = 1000;
/// At each depth of nesting an `or` and an `and` can be waiting for their right side.
const STACK: usize = 2 * (MAX_NESTING + 1) + 1;

#[derive(Clone, Debug, Default)]
pub struct Engine {
    pub terms: Vec<InputTerm>,
    /// Every rule's condition, one after another.
    pub program: Vec<Op>,
    pub rules: usize,
    pub outputs: Vec<Output>,
}

#[derive(Clone, Debug)]
pub struct InputTerm {
    pub input: usize,
    /// What the input is clamped to.
    pub bounds: [f32; 2],
    pub shape: Shape,
}

/// One step of a stack machine.
#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// Pushes a term's membership, or with [`NEGATED`] added to its index, the complement.
    Term(u8),
    /// The commonest pair of steps in one: a term, and then `And`.
    AndTerm(TNorm, u8),
    Constant(f32),
    Hedge(Hedge),
    And(TNorm),
    Or(SNorm),
    /// Pops the degree of the next rule, which has this weight.
    Fire(f32),
}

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

impl Engine {
    /// `outputs` holds the last results, or NaN. A result is finite, or NaN where there is none.
    #[inline(always)]
    pub fn evaluate<R: Real>(&self, inputs: &[R], outputs: &mut [R]) {
        // Clearing room for the largest brain would take longer than evaluating an ordinary one.
        if self.terms.len() <= 64 && self.rules <= 64 {
            enter!(R, self.evaluate_in(inputs, outputs, &mut [R::zero(); 64], &mut [R::zero(); 64]));
        } else {
            enter!(
                R,
                self.evaluate_in(inputs, outputs, &mut [R::zero(); MAX_TERMS], &mut [R::zero(); MAX_RULES])
            );
        }
    }

    #[inline(always)]
    fn evaluate_in<R: Real>(
        &self,
        inputs: &[R],
        outputs: &mut [R],
        memberships: &mut [R],
        degrees: &mut [R],
    ) {
        self.fire(inputs, memberships, degrees);
        for output in &self.outputs {
            let found = match &output.method {
                Method::Mamdani { defuzzifier, points, terms } => R::from_fn(|lane| {
                    let degree = |conclusion: &Conclusion| {
                        conclusion.degree(degrees[conclusion.rule].to_lanes()[lane])
                    };
                    output.mamdani(degree, *defuzzifier, points, terms).unwrap_or(f32::NAN)
                }),
                Method::Sugeno { average, terms } => output.sugeno(degrees, *average, terms, inputs),
                Method::Choice => output.choice(degrees),
            };
            let previous = if output.lock_previous { outputs[output.slot] } else { f32::NAN.into() };
            let result = is_finite(found).either(found, is_finite(previous).either(previous, output.default));
            outputs[output.slot] = is_finite(result).either(bounded(result, output.bounds), f32::NAN);
        }
    }

    /// Fills in how true each term and each rule is.
    #[inline(always)]
    pub fn fire<R: Real>(&self, inputs: &[R], memberships: &mut [R], degrees: &mut [R]) {
        for (membership, term) in memberships.iter_mut().zip(&self.terms) {
            *membership = term.shape.membership(bounded(inputs[term.input], term.bounds));
        }
        // The top of the stack stays in a register.
        let (mut top, mut below, mut depth, mut rule) = (R::zero(), [R::zero(); STACK], 0, 0);
        for &op in &self.program {
            (top, depth) = match op {
                Op::Term(term) => {
                    below[depth] = top;
                    (membership(memberships, term), depth + 1)
                }
                Op::AndTerm(norm, term) => (norm.of(top, membership(memberships, term)), depth),
                Op::Constant(degree) => {
                    below[depth] = top;
                    (degree.into(), depth + 1)
                }
                Op::Hedge(hedge) => (hedge.of(top), depth),
                Op::And(norm) => (norm.of(below[depth - 1], top), depth - 1),
                Op::Or(norm) => (norm.of(below[depth - 1], top), depth - 1),
                Op::Fire(weight) => {
                    degrees[rule] = top * weight;
                    rule += 1;
                    (R::zero(), 0)
                }
            };
        }
    }
}

#[inline(always)]
fn membership<R: Real>(memberships: &[R], term: u8) -> R {
    let plain = memberships[usize::from(term % NEGATED)];
    if term < NEGATED { plain } else { -plain + 1.0 }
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
pub fn bounded<R: Real>(value: R, [low, high]: [f32; 2]) -> R {
    value.within(low, high)
}

#[inline(always)]
fn is_finite<R: Real>(value: R) -> R::Mask {
    value.magnitude().below(f32::INFINITY)
}
