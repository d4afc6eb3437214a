//! The compiled evaluator. Names are gone, and all scratch space is on the stack.

use super::norm::{Hedge, SNorm, TNorm};
use super::output::Output;
use super::shape::{MAX_TERMS, Shape, bounded};
use crate::math::{Real, enter};

pub const NEGATED: u8 = MAX_TERMS as u8;
pub const MAX_RULES: usize = 512;
/// The most parentheses open at once.
pub const MAX_NESTING: usize = 14;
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
            outputs[output.slot] = output.result(inputs, degrees, outputs[output.slot]);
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
