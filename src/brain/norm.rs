//! The operators on degrees of truth.

use crate::math::Real;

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
    #[inline]
    pub fn of(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Minimum => a.at_most(b),
            Self::AlgebraicProduct => a * b,
            Self::BoundedDifference => (a + b - 1.0).at_least(0.0),
            Self::DrasticProduct => a.at_least(b).if_below(1.0, 0.0, a.at_most(b)),
            Self::EinsteinProduct => a * b / (2.0 - (a + b - a * b)),
            Self::HamacherProduct => a * b / (a + b - a * b).at_least(f32::MIN_POSITIVE),
            Self::NilpotentMinimum => 1.0.if_below(a + b, a.at_most(b), 0.0),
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
    #[inline]
    pub fn of(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Maximum => a.at_least(b),
            Self::AlgebraicSum => a + b - a * b,
            Self::BoundedSum | Self::NormalizedSum => (a + b).at_most(1.0),
            Self::DrasticSum => 0.0.if_below(a.at_most(b), 1.0, a.at_least(b)),
            Self::EinsteinSum => (a + b) / (1.0 + a * b),
            Self::HamacherSum => 1.0 - TNorm::HamacherProduct.of(1.0 - a, 1.0 - b),
            Self::NilpotentMaximum => (a + b).if_below(1.0, a.at_least(b), 1.0),
            Self::UnboundedSum => a + b,
        }
    }
}

keywords! {
    /// A word that modifies a term.
    Hedge { Not, Very, Somewhat, Extremely, Seldom }
}

impl Hedge {
    #[inline]
    pub fn of(self, x: f32) -> f32 {
        let rest = (1.0 - x).at_least(0.0);
        match self {
            Self::Not => rest,
            Self::Very => x * x,
            Self::Somewhat => x.sqrt(),
            Self::Extremely => x.if_below(0.5, 2.0 * x * x, 1.0 - 2.0 * rest * rest),
            Self::Seldom => x.if_below(0.5, (0.5 * x).sqrt(), 1.0 - (0.5 * rest).sqrt()),
        }
    }
}
