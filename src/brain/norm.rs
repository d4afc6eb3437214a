//! The operators on degrees of truth.

use crate::math::{Mask, Real};

/// An enum whose variants are spelt as in brain files.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const NAMED: &[(&str, Self)] = &[$((stringify!($variant), Self::$variant)),*];
        }
    };
}
pub(super) use keywords;

keywords! {
    /// A fuzzy "and".
    TNorm {
        Minimum, AlgebraicProduct, BoundedDifference, DrasticProduct, EinsteinProduct, HamacherProduct,
        NilpotentMinimum,
    }
}

impl TNorm {
    #[inline(always)]
    pub fn of<R: Real>(self, a: R, b: R) -> R {
        match self {
            Self::Minimum => a.at_most(b),
            Self::AlgebraicProduct => a * b,
            Self::BoundedDifference => (a + b - 1.0).at_least(0.0),
            Self::DrasticProduct => a.at_least(b).below(1.0).either(0.0, a.at_most(b)),
            Self::EinsteinProduct => a * b / (-(a + b - a * b) + 2.0),
            Self::HamacherProduct => a * b / (a + b - a * b).at_least(f32::MIN_POSITIVE),
            Self::NilpotentMinimum => (a + b).above(1.0).only(a.at_most(b)),
        }
    }
}

keywords! {
    /// A fuzzy "or".
    SNorm {
        Maximum, AlgebraicSum, BoundedSum, DrasticSum, EinsteinSum, HamacherSum, NilpotentMaximum,
        NormalizedSum, UnboundedSum,
    }
}

impl SNorm {
    #[inline(always)]
    pub fn of<R: Real>(self, a: R, b: R) -> R {
        match self {
            Self::Maximum => a.at_least(b),
            Self::AlgebraicSum => a + b - a * b,
            Self::BoundedSum | Self::NormalizedSum => (a + b).at_most(1.0),
            Self::DrasticSum => a.at_most(b).above(0.0).either(1.0, a.at_least(b)),
            Self::EinsteinSum => (a + b) / (a * b + 1.0),
            Self::HamacherSum => -TNorm::HamacherProduct.of(-a + 1.0, -b + 1.0) + 1.0,
            Self::NilpotentMaximum => (a + b).below(1.0).either(a.at_least(b), 1.0),
            Self::UnboundedSum => a + b,
        }
    }
}

keywords! {
    /// A word that modifies a term.
    Hedge { Not, Very, Somewhat, Extremely, Seldom }
}

impl Hedge {
    #[inline(always)]
    pub fn of<R: Real>(self, x: R) -> R {
        let rest = (-x + 1.0).at_least(0.0);
        match self {
            Self::Not => rest,
            Self::Very => x * x,
            Self::Somewhat => x.sqrt(),
            Self::Extremely => x.below(0.5).either(x * x * 2.0, rest * rest * -2.0 + 1.0),
            Self::Seldom => x.below(0.5).either((x * 0.5).sqrt(), -(rest * 0.5).sqrt() + 1.0),
        }
    }
}
