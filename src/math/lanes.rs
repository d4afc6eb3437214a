//! Structs that hold several walkers side by side, and the ways in and out of them.
//!
//! State is stored one walker after another, as plain structs of `f32`. A pass gathers a pack of them into the
//! same struct of a wider [`Real`], computes, and scatters it back. That transposition takes a few cycles a
//! field, and leaves storage, comings and goings and rare events as simple as they are for one walker.

use bytemuck::{Pod, Zeroable};

use super::Real;

/// The most lanes that a [`Real`] has.
pub const WIDEST: usize = 8;

/// Made of nothing but one kind of [`Real`]. [`lanewise!`] declares such a struct.
pub trait Lanes: Pod {
    type Real: Real;
    /// One lane of it.
    type One: Lanes<Real = f32>;

    #[inline(always)]
    fn zero() -> Self {
        Zeroable::zeroed()
    }

    /// Its fields, flattened.
    #[inline(always)]
    fn numbers(&self) -> &[Self::Real] {
        bytemuck::must_cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    fn numbers_mut(&mut self) -> &mut [Self::Real] {
        bytemuck::must_cast_slice_mut(std::slice::from_mut(self))
    }

    /// The same in every lane.
    #[inline(always)]
    fn splat(one: Self::One) -> Self {
        let mut all = Self::zero();
        for (lanes, &number) in all.numbers_mut().iter_mut().zip(one.numbers()) {
            *lanes = number.into();
        }
        all
    }

    /// Each lane from where `place` says.
    #[inline(always)]
    fn fetch<'a>(place: impl FnMut(usize) -> &'a Self::One) -> Self {
        let mut all = Self::zero();
        Self::Real::transpose_in(Self::Real::per_lane(place), &mut all);
        all
    }

    /// A lane for each of a `pack`, which is not empty. Spare lanes repeat its last.
    #[inline(always)]
    fn gather<'a, T>(pack: &'a [T], part: impl Fn(&'a T) -> &'a Self::One) -> Self {
        let mut all = Self::zero();
        all.load(pack, part);
        all
    }

    /// The same in place, which spares a large struct from being copied.
    #[inline(always)]
    fn load<'a, T>(&mut self, pack: &'a [T], part: impl Fn(&'a T) -> &'a Self::One) {
        let ones = Self::Real::per_lane(inlined!(|lane: usize| part(&pack[lane.min(pack.len() - 1)])));
        Self::Real::transpose_in(ones, self);
    }

    /// The row of a `table` that each lane of `index` names.
    #[inline(always)]
    fn look_up(table: &[Self::One], index: Self::Real) -> Self {
        let mut all = Self::zero();
        Self::Real::transpose_in(Self::Real::rows(table, index), &mut all);
        all
    }

    /// Writes a lane to each of a `pack`. Spare lanes are dropped.
    #[inline(always)]
    fn scatter<'a>(&self, pack: impl IntoIterator<Item = &'a mut Self::One>) {
        let mut pack = pack.into_iter().take(Self::Real::WIDTH);
        // Written out, these stay in registers. A loop would pass them through memory.
        let mut next = inlined!(|| pack.next());
        let ones = [next(), next(), next(), next(), next(), next(), next(), next()];
        Self::Real::transpose_out(self, ones);
    }

    /// Every lane, and then zeros.
    #[inline(always)]
    fn spread(&self) -> [Self::One; WIDEST] {
        let mut ones = [Self::One::zero(); WIDEST];
        self.scatter(&mut ones);
        ones
    }
}

impl Lanes for f32 {
    type Real = Self;
    type One = Self;
}

impl<T: Lanes, const N: usize> Lanes for [T; N] {
    type Real = T::Real;
    type One = [T::One; N];
}

/// An index or an enum, which lanes hold as a number.
pub trait Whole: Copy + Default + PartialEq + std::fmt::Debug {
    /// Any `index` gives some value, since a damaged file may hold any.
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;

    #[inline(always)]
    fn number(self) -> f32 {
        self.index() as i32 as f32
    }
}

impl Whole for usize {
    #[inline(always)]
    fn from_index(index: usize) -> Self {
        index
    }

    #[inline(always)]
    fn index(self) -> usize {
        self
    }
}

/// Implements [`Whole`] for an enum that lists its variants, in order, as `ALL`.
macro_rules! whole {
    ($name:ty) => {
        impl $crate::math::Whole for $name {
            #[inline(always)]
            fn from_index(index: usize) -> Self {
                Self::ALL[index % Self::ALL.len()]
            }

            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }
        }
    };
}
pub(crate) use whole;

/// Declares structs that are [`Lanes`]. A field that is not made of the struct's lane type is a compile error.
macro_rules! lanewise {
    ($(
        $(#[$attribute:meta])*
        $visible:vis struct $name:ident<$lanes:ident $(: $bound:ident)? = f32> {
            $($(#[$doc:meta])* $field_visible:vis $field:ident: $kind:ty,)*
        }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[repr(C)]
        $visible struct $name<$lanes $(: $bound)? = f32> {
            $($(#[$doc])* $field_visible $field: $kind,)*
        }

        // SAFETY: as `Lanes` below checks, every field is `Pod` and is made of one type, so nothing is padded.
        #[allow(unsafe_code)]
        unsafe impl<$lanes: $crate::math::Lanes> bytemuck::Zeroable for $name<$lanes> {}
        #[allow(unsafe_code)]
        unsafe impl<$lanes: $crate::math::Lanes> bytemuck::Pod for $name<$lanes> {}

        impl<$lanes: $crate::math::Lanes> $crate::math::Lanes for $name<$lanes> {
            type Real = $lanes::Real;
            type One = $name<$lanes::One>;

            #[inline(always)]
            fn zero() -> Self {
                #[inline(always)]
                fn zero_of<R, Field: $crate::math::Lanes<Real = R>>() -> Field {
                    Field::zero()
                }
                Self { $($field: zero_of::<$lanes::Real, _>(),)* }
            }
        }
    )*};
}
pub(crate) use lanewise;

/// A closure that computes on lanes. Like any such function it must be inlined: see [`Real::enter`].
macro_rules! inlined {
    ($closure:expr) => {
        std::convert::identity(
            #[inline(always)]
            $closure,
        )
    };
}
pub(crate) use inlined;

/// Evaluates an expression under [`Real::enter`].
macro_rules! enter {
    ($real:ty, $body:expr) => {
        <$real as $crate::math::Real>::enter(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use enter;
