//! Membership functions: how true a term is of a value.

use std::f32::consts::TAU;

use super::section::{keyword, numbers};
use crate::error::{Error, Result};
use crate::math::{Mask, Real};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Triangle,
    Trapezoid,
    Rectangle,
    Ramp,
    Discrete,
    Gaussian,
    GaussianProduct,
    Bell,
    Sigmoid,
    SigmoidDifference,
    SigmoidProduct,
    SShape,
    ZShape,
    PiShape,
    Cosine,
    Spike,
    Binary,
    Concave,
    Arc,
    SemiEllipse,
}

/// Each shape's name and parameters.
const KINDS: &[(&str, (Kind, &str))] = &[
    ("Triangle", (Kind::Triangle, "left top right")),
    ("Trapezoid", (Kind::Trapezoid, "left top-left top-right right")),
    ("Rectangle", (Kind::Rectangle, "left right")),
    ("Ramp", (Kind::Ramp, "start end")),
    ("Discrete", (Kind::Discrete, "x y")),
    ("Gaussian", (Kind::Gaussian, "mean deviation")),
    ("GaussianProduct", (Kind::GaussianProduct, "left-mean deviation right-mean deviation")),
    ("Bell", (Kind::Bell, "centre width slope")),
    ("Sigmoid", (Kind::Sigmoid, "inflection slope")),
    ("SigmoidDifference", (Kind::SigmoidDifference, "left rising falling right")),
    ("SigmoidProduct", (Kind::SigmoidProduct, "left rising falling right")),
    ("SShape", (Kind::SShape, "left right")),
    ("ZShape", (Kind::ZShape, "left right")),
    ("PiShape", (Kind::PiShape, "left top-left top-right right")),
    ("Cosine", (Kind::Cosine, "centre width")),
    ("Spike", (Kind::Spike, "centre width")),
    ("Binary", (Kind::Binary, "start direction")),
    ("Concave", (Kind::Concave, "inflection end")),
    ("Arc", (Kind::Arc, "start end")),
    ("SemiEllipse", (Kind::SemiEllipse, "start end")),
];

#[derive(Clone, Debug)]
pub struct Shape {
    kind: Kind,
    /// Triangles, rectangles, ramps and steps are stored as trapezoids.
    parameters: [f32; 4],
    /// A discrete shape's x and y.
    points: Vec<[f32; 2]>,
    height: f32,
}

impl Shape {
    /// `text` has the shape's parameters, and then its height if that is not 1.
    pub fn new(name: &str, text: &str) -> Result<Self> {
        let (kind, names) = keyword("shape", name, KINDS)?;
        let numbers = numbers(text)?;
        let count =
            if kind == Kind::Discrete { (numbers.len() & !1).max(2) } else { names.split(' ').count() };
        let refuse = |fault: &str| {
            let more = if kind == Kind::Discrete { " x y ..." } else { "" };
            Err(Error::new(format!("this {name} {fault}")).mend(format!("write `{name} {names}{more}`")))
        };
        let (given, height) = match numbers.split_at_checked(count) {
            Some((given, [])) => (given, 1.0),
            Some((given, &[height])) if (0.0..=1.0).contains(&height) => (given, height),
            Some((_, [_])) => return refuse("has a number too many, or a height that is not from 0 to 1"),
            _ => return refuse(&format!("needs {count} numbers, not {}", numbers.len())),
        };
        const FAR: f32 = f32::INFINITY;
        let [a, b, c, d] = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0.0));
        let parameters = match kind {
            Kind::Triangle => [a, b, b, c],
            Kind::Rectangle => [a, a, b, b],
            Kind::Ramp if a < b => [a, b, FAR, FAR],
            Kind::Ramp => [-FAR, -FAR, b, a],
            Kind::Binary if a < b => [a, a, FAR, FAR],
            Kind::Binary => [-FAR, -FAR, a, a],
            _ => [a, b, c, d],
        };
        let points = if kind == Kind::Discrete { given.as_chunks().0.to_vec() } else { Vec::new() };
        let may_be_open = matches!(kind, Kind::Triangle | Kind::Trapezoid | Kind::Rectangle | Kind::Binary);
        if given.iter().any(|number| number.is_nan() || number.is_infinite() && !may_be_open) {
            return refuse("has a number that is not finite");
        }
        match kind {
            Kind::Triangle
            | Kind::Trapezoid
            | Kind::Rectangle
            | Kind::SShape
            | Kind::ZShape
            | Kind::PiShape
                if !given.is_sorted() =>
            {
                refuse("must have its numbers in rising order")
            }
            Kind::Discrete if !points.is_sorted_by_key(|[x, _]| x) => refuse("must have x in rising order"),
            Kind::Discrete if points.iter().any(|[_, y]| !(0.0..=1.0).contains(y)) => {
                refuse("must have each y from 0 to 1")
            }
            Kind::Ramp | Kind::Binary | Kind::Concave | Kind::Arc | Kind::SemiEllipse if a == b => {
                refuse("has no width")
            }
            Kind::Gaussian | Kind::Bell | Kind::Cosine | Kind::Spike if b <= 0.0 => refuse("has no width"),
            Kind::GaussianProduct if b <= 0.0 || d <= 0.0 => refuse("has no width"),
            _ => Ok(Self { kind, parameters, points, height }),
        }
    }

    /// From 0 to 1.
    #[inline(always)]
    pub fn membership<R: Real>(&self, x: R) -> R {
        let [a, b, c, d] = self.parameters;
        if matches!(self.kind, Kind::Triangle | Kind::Trapezoid | Kind::Rectangle | Kind::Ramp | Kind::Binary)
        {
            return rise(x, a, b).at_most(rise(-x, -d, -c)) * self.height;
        }
        let lanes = x.to_lanes();
        R::from_fn(|lane| self.curve(lanes[lane])).within(0.0, 1.0) * self.height
    }

    /// The membership of a shape that is no trapezoid, at a height of 1.
    fn curve(&self, x: f32) -> f32 {
        let [a, b, c, d] = self.parameters;
        match self.kind {
            Kind::Gaussian => gaussian((x - a) / b),
            Kind::GaussianProduct => gaussian((x - a).at_most(0.0) / b) * gaussian((x - c).at_least(0.0) / d),
            Kind::Bell => 1.0 / (1.0 + libm::powf(((x - a) / b).magnitude(), 2.0 * c)),
            Kind::Sigmoid => sigmoid(b * (x - a)),
            Kind::SigmoidDifference => (sigmoid(b * (x - a)) - sigmoid(c * (x - d))).magnitude(),
            Kind::SigmoidProduct => sigmoid(b * (x - a)) * sigmoid(c * (x - d)),
            Kind::SShape => eased(rise(x, a, b)),
            Kind::ZShape => eased(rise(-x, -b, -a)),
            Kind::PiShape => eased(rise(x, a, b)) * eased(rise(-x, -d, -c)),
            Kind::Cosine => 0.5 + 0.5 * libm::cosf(TAU * ((x - a) / b).within(-0.5, 0.5)),
            Kind::Spike => libm::expf(-(10.0 * (x - a) / b).magnitude()),
            Kind::Concave => 1.0 / (1.0 + ((b - x) / (b - a)).at_least(0.0)),
            Kind::Arc => circle(((b - x) / (b - a)).at_least(0.0)),
            Kind::SemiEllipse => circle((2.0 * x - a - b) / (b - a)),
            _ => self.between_points(x),
        }
    }

    fn between_points(&self, x: f32) -> f32 {
        let next = self.points.partition_point(|point| point[0] <= x);
        let [x0, y0] = self.points[next.saturating_sub(1)];
        let [x1, y1] = self.points[next.min(self.points.len() - 1)];
        y0.mix(y1, rise(x, x0, x1))
    }
}

/// 0 up to `from` and 1 from `to`. A slope that began infinitely far back has already risen.
#[inline(always)]
fn rise<R: Real>(x: R, from: f32, to: f32) -> R {
    x.below(from).either(0.0, ((x - from) / (to - from)).at_most(1.0))
}

fn eased(share: f32) -> f32 {
    crate::brain::norm::Hedge::Extremely.of(share)
}

/// The height of the unit circle.
fn circle(x: f32) -> f32 {
    (1.0 - x * x).at_least(0.0).sqrt()
}

fn gaussian(deviations: f32) -> f32 {
    libm::expf(-0.5 * deviations * deviations)
}

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-x))
}

/// The most terms of all inputs together, and of each output.
pub const MAX_TERMS: usize = 128;

#[inline(always)]
pub fn bounded<R: Real>(value: R, [low, high]: [f32; 2]) -> R {
    value.within(low, high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_pass_through_their_defining_points() {
        let check = |name: &str, numbers: &str, expected: &[(f32, f32)]| {
            for &(x, y) in expected {
                let found = Shape::new(name, numbers).unwrap().membership(x);
                assert!((found - y).abs() < 1e-4, "{name} {numbers} at {x} is {found}");
            }
        };
        check("Triangle", "0 1 3 0.5", &[(-1.0, 0.0), (0.5, 0.25), (1.0, 0.5), (2.0, 0.25)]);
        check("Triangle", "0 0 1", &[(-0.01, 0.0), (0.0, 1.0), (1.0, 0.0)]);
        check("Trapezoid", "-inf 0 1 2", &[(-9.0, 1.0), (1.0, 1.0), (1.5, 0.5)]);
        check("Rectangle", "1 2", &[(0.9, 0.0), (1.0, 1.0), (2.0, 1.0), (2.1, 0.0)]);
        check("Ramp", "1 3", &[(0.0, 0.0), (1.5, 0.25), (9.0, 1.0)]);
        check("Ramp", "3 1", &[(0.0, 1.0), (1.5, 0.75), (9.0, 0.0)]);
        check("Discrete", "0 0.2 1 1 3 0.5", &[(-1.0, 0.2), (0.5, 0.6), (4.0, 0.5)]);
        check("Gaussian", "1 2", &[(1.0, 1.0), (3.0, 0.6065)]);
        check("GaussianProduct", "0 1 2 3", &[(-1.0, 0.6065), (1.0, 1.0), (5.0, 0.6065)]);
        check("Bell", "1 2 2", &[(1.0, 1.0), (3.0, 0.5), (5.0, 1.0 / 17.0)]);
        check("Sigmoid", "1 -2", &[(1.0, 0.5), (2.0, 0.1192)]);
        check("SigmoidDifference", "0 20 20 2", &[(0.0, 0.5), (1.0, 1.0), (3.0, 0.0)]);
        check("SigmoidProduct", "0 20 -20 2", &[(0.0, 0.5), (1.0, 1.0), (3.0, 0.0)]);
        check("SShape", "0 4", &[(1.0, 0.125), (3.0, 0.875)]);
        check("ZShape", "0 4", &[(1.0, 0.875), (5.0, 0.0)]);
        check("PiShape", "0 4 5 9", &[(1.0, 0.125), (4.5, 1.0), (8.0, 0.125)]);
        check("Cosine", "1 4", &[(1.0, 1.0), (2.0, 0.5), (5.0, 0.0)]);
        check("Spike", "1 10", &[(1.0, 1.0), (0.0, 0.3679)]);
        check("Binary", "1 -inf", &[(0.0, 1.0), (1.0, 1.0), (1.1, 0.0)]);
        check("Concave", "1 3", &[(-3.0, 0.25), (1.0, 0.5), (4.0, 1.0)]);
        check("Arc", "5 0", &[(6.0, 0.0), (3.0, 0.8), (-1.0, 1.0)]);
        check("SemiEllipse", "0 10", &[(-1.0, 0.0), (2.0, 0.8), (5.0, 1.0)]);
    }
}
