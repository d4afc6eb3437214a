//! The joint names of the CMU database's BVH conversions.

const MIDDLE: [(&str, &str); 7] = [
    ("root", "Hips"),
    ("lowerback", "LowerBack"),
    ("upperback", "Spine"),
    ("thorax", "Spine1"),
    ("lowerneck", "Neck"),
    ("upperneck", "Neck1"),
    ("head", "Head"),
];

/// Bones that begin with `l` or `r`, and their joints on the left and on the right.
const SIDED: [(&str, [&str; 2]); 12] = [
    ("hipjoint", ["LHipJoint", "RHipJoint"]),
    ("femur", ["LeftUpLeg", "RightUpLeg"]),
    ("tibia", ["LeftLeg", "RightLeg"]),
    ("foot", ["LeftFoot", "RightFoot"]),
    ("toes", ["LeftToeBase", "RightToeBase"]),
    ("clavicle", ["LeftShoulder", "RightShoulder"]),
    ("humerus", ["LeftArm", "RightArm"]),
    ("radius", ["LeftForeArm", "RightForeArm"]),
    ("wrist", ["LeftHand", "RightHand"]),
    ("hand", ["LeftFingerBase", "RightFingerBase"]),
    ("fingers", ["LeftHandIndex1", "RightHandIndex1"]),
    ("thumb", ["LThumb", "RThumb"]),
];

/// The name of the joint at which `bone` begins. A bone that CMU does not have gives its own.
pub fn joint_name(bone: &str) -> &str {
    let sided = |side: usize, prefix: char| {
        let rest = bone.strip_prefix(prefix)?;
        SIDED.iter().find(|(name, _)| *name == rest).map(|(_, joints)| joints[side])
    };
    let middle = MIDDLE.iter().find(|(name, _)| *name == bone).map(|(_, joint)| *joint);
    middle.or_else(|| sided(0, 'l')).or_else(|| sided(1, 'r')).unwrap_or(bone)
}
