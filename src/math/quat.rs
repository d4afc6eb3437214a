//! Rotations.

use std::ops::Mul;

use super::{Lanes, Real, Vec2, Vec3, lanewise};

lanewise! {
    /// A unit quaternion. `a * b` applies `b` first.
    pub struct Quat<R = f32> {
        pub x: R,
        pub y: R,
        pub z: R,
        pub w: R,
    }
}

impl Quat {
    pub const IDENTITY: Self = Self { x: 0.0, y: 0.0, z: 0.0, w: 1.0 };
    /// No rotation at all: the start of a sum of [`Quat::plus`].
    pub const ZERO: Self = Self { x: 0.0, y: 0.0, z: 0.0, w: 0.0 };

    pub const fn from_array([x, y, z, w]: [f32; 4]) -> Self {
        Self { x, y, z, w }
    }

    pub const fn to_array(self) -> [f32; 4] {
        [self.x, self.y, self.z, self.w]
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<R: Real> Quat<R> {
    #[inline(always)]
    fn from_parts(axis: Vec3<R>, w: R) -> Self {
        Self { x: axis.x, y: axis.y, z: axis.z, w }
    }

    #[inline(always)]
    pub fn xyz(self) -> Vec3<R> {
        Vec3::new(self.x, self.y, self.z)
    }

    /// `axis` has unit length.
    #[inline(always)]
    pub fn from_axis_angle(axis: Vec3<R>, angle: R) -> Self {
        let (sine, cosine) = (angle * 0.5).sine_cosine();
        Self::from_parts(axis * sine, cosine)
    }

    /// About +X: the front goes down.
    #[inline(always)]
    pub fn from_pitch(angle: R) -> Self {
        let (sine, w) = (angle.wrapped() * 0.5).small_sine_cosine();
        Self { x: sine, w, ..Self::zero() }
    }

    /// About +Y: the front goes left.
    #[inline(always)]
    pub fn from_yaw(angle: R) -> Self {
        let (sine, w) = (angle.wrapped() * 0.5).small_sine_cosine();
        Self { y: sine, w, ..Self::zero() }
    }

    /// About +Z: the left side goes up.
    #[inline(always)]
    pub fn from_bank(angle: R) -> Self {
        let (sine, w) = (angle.wrapped() * 0.5).small_sine_cosine();
        Self { z: sine, w, ..Self::zero() }
    }

    /// About `v`, by its length.
    #[inline(always)]
    pub fn from_rotation_vector(v: Vec3<R>) -> Self {
        Self::from_axis_angle(v.normalized(), v.length())
    }

    /// The axis times the angle, the short way round.
    #[inline(always)]
    pub fn to_rotation_vector(self) -> Vec3<R> {
        let q = self.positive();
        q.xyz().normalized() * (q.xyz().length().angle_with(q.w) * 2.0)
    }

    /// The shortest turn from one direction to another, of any lengths.
    ///
    /// Opposite directions give half a turn about X, and a zero vector gives no turn.
    #[inline(always)]
    pub fn between(from: Vec3<R>, to: Vec3<R>) -> Self {
        let lengths = (from.dot(from) * to.dot(to)).sqrt();
        let turn = Self::from_parts(from.cross(to), lengths + from.dot(to));
        let x = turn.w.if_below(lengths * 1e-7, lengths, turn.x);
        Self { x, w: turn.w + 1e-15, ..turn }.normalized()
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self::from_parts(-self.xyz(), self.w)
    }

    /// The same motion with left and right exchanged.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { y: -self.y, z: -self.z, ..self }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.xyz().dot(other.xyz()) + self.w * other.w
    }

    #[inline(always)]
    pub fn normalized(self) -> Self {
        let scale = R::from(1.0) / self.dot(self).sqrt().at_least(1e-18);
        Self::from_parts(self.xyz() * scale, self.w * scale)
    }

    /// The same rotation with `w` at least 0.
    #[inline(always)]
    pub fn positive(self) -> Self {
        let sign = self.w.if_below(0.0.into(), (-1.0).into(), 1.0.into());
        Self::from_parts(self.xyz() * sign, self.w * sign)
    }

    /// The same rotation with the sign that is nearer to `other`.
    #[inline(always)]
    pub fn beside(self, other: Self) -> Self {
        let sign = self.dot(other).if_below(0.0.into(), (-1.0).into(), 1.0.into());
        Self::from_parts(self.xyz() * sign, self.w * sign)
    }

    /// Adds `other` to a weighted sum, on the sum's own side. Normalised, the sum is the mean rotation.
    #[inline(always)]
    pub fn plus(self, other: Self, weight: R) -> Self {
        let weight = self.dot(other).if_below(0.0.into(), -weight, weight);
        Self::from_parts(self.xyz() + other.xyz() * weight, self.w + other.w * weight)
    }

    /// Normalised linear interpolation, the short way round.
    #[inline(always)]
    pub fn mix(self, other: Self, share: R) -> Self {
        let keep = -share + 1.0;
        Self::from_parts(self.xyz() * keep, self.w * keep).plus(other, share).normalized()
    }

    /// The unsigned angle of the turn from `self` to `other`.
    #[inline(always)]
    pub fn angle_to(self, other: Self) -> R {
        (self.inverse() * other).to_rotation_vector().length()
    }

    /// Which way it faces, at any length. It is judged by the side axis, so that no pitch changes it.
    #[inline(always)]
    pub fn heading(self) -> Vec2<R> {
        let Self { x, y, z, w } = self;
        Vec2::new(w * y - x * z, -(y * y + z * z) + 0.5)
    }

    #[inline(always)]
    pub fn yaw(self) -> R {
        self.heading().yaw()
    }
}

impl<R: Real> Mul for Quat<R> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.xyz(), other.xyz());
        Self::from_parts(b * self.w + a * other.w + a.cross(b), self.w * other.w - a.dot(b))
    }
}

impl<R: Real> Mul<Vec3<R>> for Quat<R> {
    type Output = Vec3<R>;
    #[inline(always)]
    fn mul(self, v: Vec3<R>) -> Vec3<R> {
        let half = self.xyz().cross(v);
        let twice = half + half;
        v + twice * self.w + self.xyz().cross(twice)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn vector() -> impl Strategy<Value = Vec3> {
        prop::array::uniform3(-1.7f32..1.7).prop_map(Vec3::from_array)
    }

    #[test]
    fn the_named_turns_go_the_stated_ways() {
        assert!((Quat::from_yaw(0.5) * Vec3::Z).x > 0.4);
        assert!((Quat::from_pitch(0.5) * Vec3::Z).y < -0.4);
        assert!((Quat::from_bank(0.5) * Vec3::X).y > 0.4);
        assert!(((Quat::from_yaw(0.5) * Vec3::Z).flat() - Vec2::new(0.0, 1.0).turned(0.5)).length() < 1e-6);
        assert!(((Quat::from_yaw(2.5) * Quat::from_pitch(2.0)).yaw() - 2.5).abs() < 1e-5);
    }

    #[test]
    fn between_copes_with_opposite_and_zero_vectors() {
        assert!((Quat::between(Vec3::Y, -Vec3::Y) * Vec3::Y + Vec3::Y).length() < 1e-6);
        assert!(Quat::between(Vec3::Y, Vec3::ZERO).angle_to(Quat::IDENTITY) < 1e-6);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_rotation_vector_survives_the_round_trip(v in vector()) {
            prop_assert!((Quat::from_rotation_vector(v).to_rotation_vector() - v).length() < 1e-5);
        }

        #[test]
        fn between_turns_one_direction_onto_the_other(a in vector(), b in vector()) {
            prop_assert!((Quat::between(a, b) * a).angle_to(b) < 1e-4);
        }

        #[test]
        fn a_product_applies_its_right_side_first(a in vector(), b in vector(), v in vector()) {
            let (a, b) = (Quat::from_rotation_vector(a), Quat::from_rotation_vector(b));
            prop_assert!(((a * b) * v - a * (b * v)).length() < 1e-5);
            prop_assert!((a.mirrored() * v.mirrored() - (a * v).mirrored()).length() < 1e-5);
        }
    }
}
