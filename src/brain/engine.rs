//! The compiled evaluator. Names are gone, output shapes are sampled, and all scratch space is on the stack.

use super::norm::{Hedge, SNorm, TNorm, keywords};
use super::shape::Shape;
use crate::math::Real;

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
    pub fn evaluate(&self, inputs: &[f32], outputs: &mut [f32]) {
        let degrees = self.fire(inputs);
        for output in &self.outputs {
            let found = match &output.method {
                Method::Mamdani { defuzzifier, points, terms } => {
                    output.mamdani(&degrees, *defuzzifier, points, terms)
                }
                Method::Sugeno { average, terms } => output.sugeno(&degrees, *average, terms, inputs),
                Method::Choice => output.choice(&degrees),
            };
            let previous = output.lock_previous.then_some(outputs[output.slot]);
            let result =
                [found, previous, Some(output.default)].into_iter().flatten().find(|x| x.is_finite());
            outputs[output.slot] = result.map_or(f32::NAN, |x| bounded(x, output.bounds));
        }
    }

    /// How true each rule is.
    pub fn fire(&self, inputs: &[f32]) -> [f32; MAX_RULES] {
        let mut memberships = [0.0; 2 * MAX_TERMS];
        let (plain, negated) = memberships.split_at_mut(MAX_TERMS);
        for ((membership, complement), term) in plain.iter_mut().zip(negated).zip(&self.terms) {
            *membership = term.shape.membership(bounded(inputs[term.input], term.bounds));
            *complement = 1.0 - *membership;
        }
        let (mut degrees, mut rule) = ([0.0; MAX_RULES], 0);
        // The top of the stack stays in a register.
        let (mut top, mut below, mut depth) = (0.0, [0.0; STACK], 0);
        for &op in &self.program {
            (top, depth) = match op {
                Op::Term(term) => {
                    below[depth] = top;
                    (memberships[usize::from(term)], depth + 1)
                }
                Op::AndTerm(norm, term) => (norm.of(top, memberships[usize::from(term)]), depth),
                Op::Constant(degree) => {
                    below[depth] = top;
                    (degree, depth + 1)
                }
                Op::Hedge(hedge) => (hedge.of(top), depth),
                Op::And(norm) => (norm.of(below[depth - 1], top), depth - 1),
                Op::Or(norm) => (norm.of(below[depth - 1], top), depth - 1),
                Op::Fire(weight) => {
                    degrees[rule] = top * weight;
                    rule += 1;
                    (0.0, 0)
                }
            };
        }
        degrees
    }
}

impl Conclusion {
    fn degree(&self, degrees: &[f32]) -> f32 {
        // A rule that does not fire concludes nothing, whatever its hedges would make of zero.
        let degree = degrees[self.rule];
        if degree > 0.0 { self.hedges.iter().fold(degree, |degree, hedge| hedge.of(degree)) } else { 0.0 }
    }
}

impl Output {
    /// Makes it choose among its terms. Its numbers then mean nothing.
    pub fn make_a_choice(&mut self) {
        (self.method, self.default, self.bounds) = (Method::Choice, f32::NAN, [0.0, MAX_TERMS as f32]);
    }

    /// Each term that a rule concludes, and how true it is.
    pub fn truths(&self, degrees: &[f32]) -> impl Iterator<Item = (usize, f32)> {
        self.conclusions.chunk_by(|a, b| a.term == b.term).map(|group| {
            (
                group[0].term,
                group.iter().fold(0.0, |truth, next| self.aggregation.of(truth, next.degree(degrees))),
            )
        })
    }

    fn choice(&self, degrees: &[f32]) -> Option<f32> {
        let truest = self.truths(degrees).reduce(|best, next| if next.1 > best.1 { next } else { best });
        truest.filter(|&(_, truth)| truth >= 0.5).map(|(term, _)| term as f32)
    }

    fn sugeno(&self, degrees: &[f32], average: bool, terms: &[Linear], inputs: &[f32]) -> Option<f32> {
        let (mut sum, mut total) = (0.0, 0.0);
        for (term, weight) in self.truths(degrees).filter(|&(_, weight)| weight != 0.0) {
            let Linear { factors, constant } = &terms[term];
            let parts =
                factors.iter().map(|&(input, bounds, factor)| bounded(inputs[input], bounds) * factor);
            sum += weight * parts.fold(*constant, |value, part| value + part);
            total += weight;
        }
        (total > 0.0).then(|| if average { sum / total } else { sum })
    }

    fn mamdani(
        &self,
        degrees: &[f32],
        method: Defuzzifier,
        points: &[f32],
        terms: &[Vec<f32>],
    ) -> Option<f32> {
        let curve = &mut [0.0; MAX_RESOLUTION][..points.len()];
        for conclusion in &self.conclusions {
            let degree = conclusion.degree(degrees);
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

pub fn bounded(value: f32, [low, high]: [f32; 2]) -> f32 {
    value.within(low, high)
}
