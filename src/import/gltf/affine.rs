//! Transforms that may stretch, shear and mirror, as a model's nodes do.

use std::ops::Mul;

use gltf::json::Node;

use crate::math::{Quat, Real, Transform, Vec3};

/// `a * b` applies `b` first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub axes: [Vec3; 3],
    pub origin: Vec3,
}

impl Affine {
    pub const IDENTITY: Self = Self { axes: [Vec3::X, Vec3::Y, Vec3::Z], origin: Vec3::ZERO };

    pub fn new(origin: Vec3, rotation: Quat, scale: [f32; 3]) -> Self {
        let rotation = rotation.normalized();
        Self { axes: [0, 1, 2].map(|axis| rotation * (Self::IDENTITY.axes[axis] * scale[axis])), origin }
    }

    /// Relative to its parent.
    pub fn of(node: &Node) -> Self {
        let from_parts = || {
            let origin = Vec3::from_array(node.translation.unwrap_or_default());
            Self::new(
                origin,
                Quat::from_array(node.rotation.unwrap_or_default().0),
                node.scale.unwrap_or([1.0; 3]),
            )
        };
        node.matrix.map_or_else(from_parts, Self::from_matrix)
    }

    /// Column after column.
    pub fn from_matrix(matrix: [f32; 16]) -> Self {
        let [x, y, z, origin] = [0, 4, 8, 12].map(|at| Vec3::new(matrix[at], matrix[at + 1], matrix[at + 2]));
        Self { axes: [x, y, z], origin }
    }

    pub fn vector(self, v: Vec3) -> Vec3 {
        self.axes[0] * v.x + self.axes[1] * v.y + self.axes[2] * v.z
    }

    /// Where the `normal` of a surface points once the surface is transformed.
    pub fn normal(self, normal: Vec3) -> Vec3 {
        (Self { axes: self.cofactors(), ..self }.vector(normal) / self.determinant()).normalized()
    }

    /// Negative if it mirrors.
    pub fn determinant(self) -> f32 {
        self.axes[0].dot(self.axes[1].cross(self.axes[2]))
    }

    pub fn inverse(self) -> Self {
        let [a, b, c] = self.cofactors().map(|row| row / self.determinant());
        let axes = [Vec3::new(a.x, b.x, c.x), Vec3::new(a.y, b.y, c.y), Vec3::new(a.z, b.z, c.z)];
        Self { axes, origin: -Self { axes, ..self }.vector(self.origin) }
    }

    /// Without its stretch. A mirror is taken to be in X.
    pub fn rigid(self) -> Transform {
        // The shortest turn loses its precision near half a turn, where leg bones often are.
        let over = if self.axes[1].y < 0.0 { Quat::from_array([1.0, 0.0, 0.0, 0.0]) } else { Quat::IDENTITY };
        let along = Quat::between(over * Vec3::Y, self.axes[1].normalized()) * over;
        let ahead = along.inverse() * self.axes[2];
        Transform { position: self.origin, rotation: along * Quat::from_yaw(ahead.x.angle_with(ahead.z)) }
    }

    fn cofactors(self) -> [Vec3; 3] {
        let [x, y, z] = self.axes;
        [y.cross(z), z.cross(x), x.cross(y)]
    }
}

impl Mul for Affine {
    type Output = Self;
    fn mul(self, child: Self) -> Self {
        Self { axes: child.axes.map(|axis| self.vector(axis)), origin: self * child.origin }
    }
}

impl Mul<Vec3> for Affine {
    type Output = Vec3;
    #[expect(clippy::suspicious_arithmetic_impl, reason = "a transform turns a point, then moves it")]
    fn mul(self, point: Vec3) -> Vec3 {
        self.vector(point) + self.origin
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn a_stretched_turn_has_an_inverse_and_gives_back_its_turn(
            turn in prop::array::uniform3(-3.2f32..3.2),
            scale in prop::array::uniform3(0.1f32..3.0),
            mirror: bool,
        ) {
            let (rotation, point) = (Quat::from_rotation_vector(Vec3::from_array(turn)), Vec3::new(1.0, 2.0, -3.0));
            let affine = Affine::new(point, rotation, [if mirror { -scale[0] } else { scale[0] }, scale[1], scale[2]]);
            prop_assert!((affine.inverse() * (affine * point) - point).length() < 1e-3);
            prop_assert!(affine.rigid().rotation.angle_to(rotation) < 1e-3);
            prop_assert!(affine.normal(Vec3::Y).angle_to(rotation * Vec3::Y) < 1e-3);
        }
    }
}
