//! Declaring structs of lanes, and keeping the code on them inlined.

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

        const _: () = {
            const fn is_unpadded<$lanes: $crate::math::Lanes>() -> bool {
                size_of::<$name<$lanes>>() == 0 $(+ size_of::<$kind>())*
            }
            assert!(is_unpadded::<f32>(), concat!(stringify!($name), " is not the size of its fields"));
        };

        // SAFETY: as `Lanes` below checks, every field is `Pod` and is made of one type. So what is not padded at
        // one lane is not at any width.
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
