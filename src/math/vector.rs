//! Vectors on the ground and in space.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use super::{Real, lanewise};

lanewise! {
    /// A point or direction on the ground plane.
    #[derive(Default)]
    pub struct Vec2<R = f32> {
        pub x: R,
        pub z: R,
    }

    #[derive(Default)]
    pub struct Vec3<R = f32> {
        pub x: R,
        pub y: R,
        pub z: R,
    }
}

macro_rules! vector {
    ($name:ident { $first:ident $(, $rest:ident)* }) => {
        impl $name {
            pub const ZERO: Self = Self { $first: 0.0 $(, $rest: 0.0)* };
        }

        impl<R: Real> $name<R> {
            #[inline(always)]
            pub const fn new($first: R $(, $rest: R)*) -> Self {
                Self { $first $(, $rest)* }
            }

            /// The same vector in every lane.
            #[inline(always)]
            pub fn splat(v: $name) -> Self {
                Self { $first: v.$first.into() $(, $rest: v.$rest.into())* }
            }

            #[inline(always)]
            pub fn dot(self, other: Self) -> R {
                self.$first * other.$first $(+ self.$rest * other.$rest)*
            }

            #[inline(always)]
            pub fn length(self) -> R {
                self.dot(self).sqrt()
            }

            #[inline(always)]
            pub fn is_zero(self) -> R::Mask {
                self.$first.equals(0.0) $(& self.$rest.equals(0.0))*
            }

            /// The direction; zero stays zero.
            #[inline(always)]
            pub fn normalized(self) -> Self {
                self / self.length().at_least(1e-12)
            }

            /// Shortened, if need be, to `length`.
            #[inline(always)]
            pub fn capped(self, length: R) -> Self {
                self * (length / self.length().at_least(1e-12)).at_most(1.0)
            }

            #[inline(always)]
            pub fn mix(self, other: Self, share: R) -> Self {
                self + (other - self) * share
            }
        }

        vector!(@pairwise $name { $first $(, $rest)* } Add add AddAssign add_assign);
        vector!(@pairwise $name { $first $(, $rest)* } Sub sub SubAssign sub_assign);

        impl<R: Real> Mul<R> for $name<R> {
            type Output = Self;
            #[inline(always)]
            fn mul(self, factor: R) -> Self {
                Self { $first: self.$first * factor $(, $rest: self.$rest * factor)* }
            }
        }

        impl<R: Real> Div<R> for $name<R> {
            type Output = Self;
            #[inline(always)]
            fn div(self, divisor: R) -> Self {
                self * (R::from(1.0) / divisor)
            }
        }

        impl<R: Real> Neg for $name<R> {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self { $first: -self.$first $(, $rest: -self.$rest)* }
            }
        }
    };
    (@pairwise $name:ident { $($field:ident),* } $op:ident $call:ident $assign:ident $assign_call:ident) => {
        impl<R: Real> $op for $name<R> {
            type Output = Self;
            #[inline(always)]
            fn $call(self, other: Self) -> Self {
                Self { $($field: $op::$call(self.$field, other.$field)),* }
            }
        }

        impl<R: Real> $assign for $name<R> {
            #[inline(always)]
            fn $assign_call(&mut self, other: Self) {
                *self = $op::$call(*self, other);
            }
        }
    };
}

vector!(Vec2 { x, z });
vector!(Vec3 { x, y, z });

impl<R: Real> Vec2<R> {
    /// The direction that a walker with this yaw faces.
    #[inline(always)]
    pub fn from_yaw(yaw: R) -> Self {
        let (x, z) = yaw.sine_cosine();
        Self { x, z }
    }

    #[inline(always)]
    pub fn yaw(self) -> R {
        self.x.angle_with(self.z)
    }

    /// A quarter turn to the left.
    #[inline(always)]
    pub fn left(self) -> Self {
        Self { x: self.z, z: -self.x }
    }

    /// Turned left by `yaw`.
    #[inline(always)]
    pub fn turned(self, yaw: R) -> Self {
        self.along(Self::from_yaw(yaw))
    }

    /// From the space of someone who faces along `heading`, where z is ahead and x to the left.
    #[inline(always)]
    pub fn along(self, heading: Self) -> Self {
        self * heading.z + self.left() * heading.x
    }

    /// Into that space.
    #[inline(always)]
    pub fn seen_along(self, heading: Self) -> Self {
        Self::new(self.dot(heading.left()), self.dot(heading))
    }

    #[inline(always)]
    pub fn at_height(self, y: R) -> Vec3<R> {
        Vec3 { x: self.x, y, z: self.z }
    }
}

impl Vec3 {
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    pub const Y: Self = Self::new(0.0, 1.0, 0.0);
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    pub const fn from_array([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }

    pub const fn to_array(self) -> [f32; 3] {
        [self.x, self.y, self.z]
    }
}

impl<R: Real> Vec3<R> {
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// Seen from above.
    #[inline(always)]
    pub fn flat(self) -> Vec2<R> {
        Vec2 { x: self.x, z: self.z }
    }

    /// Left and right exchanged.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { x: -self.x, ..self }
    }

    /// The unsigned angle between two directions.
    #[inline(always)]
    pub fn angle_to(self, other: Self) -> R {
        self.cross(other).length().angle_with(self.dot(other))
    }
}
