//! A caller's own skeleton.

use crate::anim::{Joint, MAX_JOINTS, Skeleton};
use crate::error::{Error, Result};
use crate::math::{Lanes, Transform, Vec3};

/// One joint of a skeleton, at rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub(super) name: String,
    parent: Option<usize>,
    offset: [f32; 3],
}

impl Bone {
    /// `parent` is the index of an earlier bone; only the first has none. `offset` is from that parent.
    pub fn new(name: impl Into<String>, parent: Option<usize>, offset: [f32; 3]) -> Self {
        Self { name: name.into(), parent, offset }
    }
}

/// The same as a [`Skeleton`], and which of the `bones` each of its joints is.
pub(super) fn skeleton_of(bones: &[Bone]) -> Result<(Skeleton, Vec<usize>)> {
    let order = depth_first(bones)?;
    let joint = |&bone: &usize| {
        let Bone { name, parent, offset } = &bones[bone];
        let parent = order.iter().position(|&other| Some(other) == *parent);
        Joint { name: name.clone(), parent, offset: Vec3::from_array(*offset), tip: None }
    };
    Ok((Skeleton { joints: order.iter().map(joint).collect() }, order))
}

pub(super) fn is_sound(pose: &Transform) -> bool {
    pose.numbers().iter().all(|number| number.is_finite())
        && (pose.rotation.dot(pose.rotation) - 1.0).abs() < 0.01
}

/// The bones' indices in the order that a [`Skeleton`] has its joints.
fn depth_first(skeleton: &[Bone]) -> Result<Vec<usize>> {
    if !(1..=MAX_JOINTS).contains(&skeleton.len()) {
        return Err(Error::new(format!("a skeleton has 1 to {MAX_JOINTS} bones, not {}", skeleton.len())));
    }
    for (index, Bone { name, parent, offset }) in skeleton.iter().enumerate() {
        if parent.map_or(index > 0, |parent| parent >= index) {
            let error = Error::new(format!("`{name}` does not come after its parent"));
            return Err(error.mend("list the one root first, and every other bone after its parent"));
        } else if !offset.iter().all(|number| number.is_finite()) {
            return Err(Error::new(format!("the offset of `{name}` is not finite")));
        }
    }
    let (mut order, mut waiting) = (Vec::new(), vec![0]);
    while let Some(bone) = waiting.pop() {
        order.push(bone);
        waiting.extend((bone..skeleton.len()).rev().filter(|&child| skeleton[child].parent == Some(bone)));
    }
    Ok(order)
}
