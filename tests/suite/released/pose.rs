//! World poses out of the library and out of BVH, with arithmetic that shares nothing with the program's.

use std::array::from_fn;
use std::collections::BTreeMap;

use bvh_anim::ChannelType::{PositionX, PositionY, PositionZ, RotationX, RotationY, RotationZ};
use bvh_anim::{Bvh, Frame};
use surefoot::Walker;

/// Metres from a joint to the points that show how it is turned.
const LEVER: f64 = 0.1;

/// One walker's joints in one frame, by name.
pub struct Pose(BTreeMap<String, Placed>);

#[derive(Clone, Copy)]
pub struct Placed {
    pub position: [f64; 3],
    /// x, y, z, w.
    pub rotation: [f64; 4],
}

impl Pose {
    pub fn of_walker(walker: Walker) -> Self {
        let joints = walker.joints().map(|joint| {
            let (position, rotation) = (joint.position.map(f64::from), joint.rotation.map(f64::from));
            (joint.name.to_owned(), Placed { position, rotation })
        });
        Self(joints.collect())
    }

    pub fn of_bvh(bvh: &Bvh, frame: &Frame) -> Self {
        let mut world: Vec<(String, Placed)> = Vec::new();
        for (joint, local) in bvh.joints().zip(locals(bvh, frame)) {
            let joint = joint.data();
            let placed = joint.parent_index().map_or(local, |parent| world[parent].1.then(local));
            world.push((joint.name().to_string(), placed));
        }
        Self(world.into_iter().collect())
    }

    /// `Head` is where that joint is, and `Head+Z` is a [`LEVER`] along its own Z axis.
    pub fn point(&self, name: &str) -> [f64; 3] {
        let (joint, axis) = name.split_once('+').unwrap_or((name, ""));
        let placed = self.0.get(joint).unwrap_or_else(|| panic!("there is no joint `{joint}`"));
        placed.carry(["X", "Y", "Z"].map(|own| if own == axis { LEVER } else { 0.0 }))
    }
}

/// Each joint of one frame, relative to its parent.
pub fn locals(bvh: &Bvh, frame: &Frame) -> Vec<Placed> {
    let local = |joint: bvh_anim::Joint| {
        let offset: [f32; 3] = (*joint.data().offset()).into();
        let mut local = Placed { position: offset.map(f64::from), rotation: [0.0, 0.0, 0.0, 1.0] };
        for channel in joint.data().channels() {
            let value = f64::from(frame[channel]);
            match channel.channel_type() {
                PositionX => local.position[0] = value,
                PositionY => local.position[1] = value,
                PositionZ => local.position[2] = value,
                RotationX => local = local.turned(0, value),
                RotationY => local = local.turned(1, value),
                RotationZ => local = local.turned(2, value),
            }
        }
        local
    };
    bvh.joints().map(local).collect()
}

impl Placed {
    fn carry(self, point: [f64; 3]) -> [f64; 3] {
        let [x, y, z, w] = self.rotation;
        let cross = |[a, b, c]: [f64; 3]| [y * c - z * b, z * a - x * c, x * b - y * a];
        let (once, twice) = (cross(point), cross(cross(point)));
        from_fn(|axis| self.position[axis] + point[axis] + 2.0 * (w * once[axis] + twice[axis]))
    }

    fn then(self, child: Self) -> Self {
        let ([x, y, z, w], [a, b, c, d]) = (self.rotation, child.rotation);
        let rotation = [
            w * a + x * d + y * c - z * b,
            w * b - x * c + y * d + z * a,
            w * c + x * b - y * a + z * d,
            w * d - x * a - y * b - z * c,
        ];
        Self { position: self.carry(child.position), rotation }
    }

    fn turned(self, axis: usize, degrees: f64) -> Self {
        let mut rotation = [0.0; 4];
        (rotation[axis], rotation[3]) = (degrees / 2.0).to_radians().sin_cos();
        self.then(Self { position: [0.0; 3], rotation })
    }
}
