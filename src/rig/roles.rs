//! The roles of a skeleton whose joints have the standard names.

use super::{ArmJoints, LegJoints, Roles, Side, Skeleton};
use crate::error::{Error, Result};

impl Roles {
    /// Finds feet, hands and head by name, and the rest from the shape of the tree.
    pub fn identify(skeleton: &Skeleton) -> Result<Self> {
        let named = |names: &[String]| {
            let matches = |joint: &super::Joint| names.contains(&plain(&joint.name));
            skeleton.joints.iter().position(matches).ok_or_else(|| {
                Error::new(format!("no joint has a name like \"{}\"", names[0]))
                    .mend("name the feet, hands and head as in CMU's BVH files: LeftFoot, RightHand, Head")
            })
        };
        // The end of a limb, and the two joints above it.
        let limb = |side: Side, ends: [&str; 2]| {
            let prefixes = [side.name(), &side.name()[..1]];
            let names: Vec<_> = ends.iter().flat_map(|end| prefixes.map(|p| format!("{p}{end}"))).collect();
            match skeleton.lineage(named(&names)?).collect::<Vec<_>>()[..] {
                [end, middle, top, _, ..] => Ok([top, middle, end]),
                _ => Err(Error::new(format!("the {} {} hangs from too few joints", side.name(), ends[0]))),
            }
        };
        let leg = |side: Side| {
            let [hip, knee, ankle] = limb(side, ["foot", "ankle"])?;
            let ball = skeleton.children(ankle).next();
            let ball =
                ball.ok_or_else(|| Error::new(format!("the {} foot has no toe joint", side.name())))?;
            Ok::<_, Error>(LegJoints { hip, knee, ankle, ball })
        };
        let arm = |side| {
            limb(side, ["hand", "wrist"]).map(|[shoulder, elbow, wrist]| ArmJoints { shoulder, elbow, wrist })
        };
        let (legs, arms) = ([leg(Side::Left)?, leg(Side::Right)?], [arm(Side::Left)?, arm(Side::Right)?]);
        let chest = skeleton.fork(arms[0].shoulder, arms[1].shoulder);
        match (skeleton.fork(legs[0].hip, legs[1].hip), branch(skeleton, 0, chest)) {
            (0, Some(waist)) => Ok(Self { waist, chest, head: named(&["head".into()])?, arms, legs }),
            _ => Err(Error::new("the first joint must be the pelvis, with the legs and a spine below it")),
        }
    }

    /// For each joint, the one that mirrors it: itself, in the middle of the body.
    pub fn twins(&self, skeleton: &Skeleton) -> Result<Vec<usize>> {
        let mut twins: Vec<usize> = (0..skeleton.joints.len()).collect();
        let tops = [(0, self.legs.map(|leg| leg.hip)), (self.chest, self.arms.map(|arm| arm.shoulder))];
        let mut pairs: Vec<(usize, usize)> = (tops.into_iter())
            .filter_map(|(fork, [left, right])| {
                branch(skeleton, fork, left).zip(branch(skeleton, fork, right))
            })
            .collect();
        while let Some((left, right)) = pairs.pop() {
            if skeleton.children(left).count() != skeleton.children(right).count() {
                let [left, right] = [left, right].map(|joint| &skeleton.joints[joint].name);
                return Err(Error::new(format!("\"{left}\" and \"{right}\" do not mirror each other")));
            }
            (twins[left], twins[right]) = (right, left);
            pairs.extend(skeleton.children(left).zip(skeleton.children(right)));
        }
        Ok(twins)
    }
}

/// A name in lower case, without its namespace or punctuation.
fn plain(name: &str) -> String {
    let own = name.rsplit(':').next().unwrap_or(name);
    own.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// The child of `fork` that leads to `joint`.
fn branch(skeleton: &Skeleton, fork: usize, joint: usize) -> Option<usize> {
    skeleton.lineage(joint).find(|&above| skeleton.joints[above].parent == Some(fork))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rig::Rig;

    #[test]
    fn roles_are_found_whatever_the_namespace_and_a_missing_one_is_named() {
        let Rig { mut skeleton, roles, .. } = Rig::standard();
        for joint in &mut skeleton.joints {
            joint.name = format!("actor:{}", joint.name.replace("Left", "L_"));
        }
        assert_eq!(Roles::identify(&skeleton).unwrap(), roles);
        let twins = roles.twins(&skeleton).unwrap();
        assert_eq!((twins[roles.arms[0].elbow], twins[roles.head]), (roles.arms[1].elbow, roles.head));
        skeleton.joints[roles.legs[1].ankle].name = "Hoof".into();
        assert!(Roles::identify(&skeleton).unwrap_err().to_string().contains("rightfoot"));
    }
}
