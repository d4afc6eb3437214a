//! What the lane types that are wider than one have in common.

use super::{Real, WIDEST};

/// The operators of a lane type and of its mask, which are each a register in a struct. `$run` wraps an instruction.
macro_rules! operators {
    ($run:ident, $real:ident, $mask:ident, [$add:path, $sub:path, $mul:path, $div:path, $and:path, $or:path]) => {
        operators!(@pairs $run, $real: Add add $add, Sub sub $sub, Mul mul $mul, Div div $div);
        operators!(@pairs $run, $mask: BitAnd bitand $and, BitOr bitor $or);
        operators!(@broadcast $real: Add add, Sub sub, Mul mul, Div div);

        impl From<f32> for $real {
            #[inline(always)]
            fn from(number: f32) -> Self {
                bytemuck::must_cast([number; Self::WIDTH])
            }
        }

        impl Default for $real {
            #[inline(always)]
            fn default() -> Self {
                0.0.into()
            }
        }

        impl PartialEq for $real {
            fn eq(&self, other: &Self) -> bool {
                self.to_lanes() == other.to_lanes()
            }
        }

        impl $crate::math::Lanes for $real {
            type Real = Self;
            type One = f32;

            #[inline(always)]
            fn zero() -> Self {
                0.0.into()
            }
        }
    };
    (@pairs $run:ident, $name:ident: $($operator:ident $call:ident $instruction:path),*) => {$(
        impl std::ops::$operator for $name {
            type Output = Self;
            #[inline(always)]
            fn $call(self, other: Self) -> Self {
                Self($run!($instruction(self.0, other.0)))
            }
        }
    )*};
    (@broadcast $name:ident: $($operator:ident $call:ident),*) => {$(
        impl std::ops::$operator<f32> for $name {
            type Output = Self;
            #[inline(always)]
            fn $call(self, other: f32) -> Self {
                std::ops::$operator::$call(self, Self::from(other))
            }
        }
    )*};
}
pub(super) use operators;

/// Writes out a pack that is not full.
#[inline(never)]
pub fn copy_some(columns: &[impl Real], ones: [Option<&mut [f32]>; WIDEST]) {
    for (lane, one) in ones.into_iter().enumerate() {
        one.into_iter().flatten().zip(columns).for_each(|(number, column)| *number = column.to_lanes()[lane]);
    }
}
