//! Nodes' transforms in 64 bits. The `gltf` crate keeps 32, which place survey coordinates only to half a metre.

use std::array::from_fn;
use std::ops::Mul;

use serde::Deserialize;

use crate::math::Vec3;

/// Three axes and an origin. `a * b` applies `b` first.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "Node")]
pub struct Precise([[f64; 3]; 4]);

#[derive(Deserialize)]
struct Node {
    matrix: Option<[f64; 16]>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

impl From<Node> for Precise {
    fn from(Node { matrix, translation, rotation, scale }: Node) -> Self {
        if let Some(matrix) = matrix {
            return Self(from_fn(|column| from_fn(|row| matrix[4 * column + row])));
        }
        let ([x, y, z, w], scale) = (rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]), scale.unwrap_or([1.0; 3]));
        let square = x * x + y * y + z * z + w * w;
        let axes = [
            [w * w + x * x - y * y - z * z, 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)],
            [2.0 * (x * y - w * z), w * w - x * x + y * y - z * z, 2.0 * (y * z + w * x)],
            [2.0 * (x * z + w * y), 2.0 * (y * z - w * x), w * w - x * x - y * y + z * z],
        ];
        let [a, b, c] = from_fn(|axis| axes[axis].map(|part| part * scale[axis] / square));
        Self([a, b, c, translation.unwrap_or_default()])
    }
}

impl Precise {
    pub fn moving(by: [f64; 3]) -> Self {
        Self([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], by])
    }

    pub fn place(&self, point: Vec3) -> Vec3 {
        Vec3::from_array(self.apply(point.to_array().map(f64::from), 1.0).map(|part| part as f32))
    }

    /// `w` is 1 for a point and 0 for a direction.
    fn apply(&self, [x, y, z]: [f64; 3], w: f64) -> [f64; 3] {
        let [a, b, c, origin] = self.0;
        from_fn(|row| a[row] * x + b[row] * y + c[row] * z + origin[row] * w)
    }
}

impl Mul for Precise {
    type Output = Self;
    fn mul(self, child: Self) -> Self {
        Self(from_fn(|column| self.apply(child.0[column], f64::from(column == 3))))
    }
}
