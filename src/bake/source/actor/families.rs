//! The built-in gait as other programs would have saved it: on their rigs, in their axes and units.

use super::space::Up;
use crate::anim::{Joint, STANDARD, Skeleton};
use crate::import::Capture;
use crate::math::{Quat, Transform, Vec3};

pub struct Family {
    pub name: &'static str,
    /// What `%` stands for on the left and on the right.
    sides: [&'static str; 2],
    /// Each line is a parent and a chain below it. `a=Leg` rides on a standard joint, `a=Leg~Foot` is halfway
    /// along its bone, `a=Head^` is at its tip, and `a=` stays at the origin.
    chains: &'static str,
    /// The left ankle, which shows that the joints were found.
    pub ankle: &'static str,
    pub up: Up,
    pub metres_per_unit: f32,
    /// Whether each joint has axes of its own, so that the zero pose is a heap.
    oriented: bool,
}

pub const FAMILIES: [Family; 9] = [
    Family {
        name: "CMU",
        sides: ["Left", "Right"],
        chains: "- Hips=Hips LowerBack=Hips Spine=Spine1 Spine1=Spine2 Neck=Spine2 Neck1=Neck Head=Head
            Hips %HipJoint=Hips %UpLeg=UpLeg %Leg=Leg %Foot=Foot %ToeBase=ToeBase
            Spine1 %Shoulder=Spine2 %Arm=Arm %ForeArm=ForeArm %Hand=Hand %FingerBase=Hand %HandIndex1=Hand^",
        ankle: "LeftFoot",
        up: Up::Y,
        metres_per_unit: 0.056_444,
        oriented: false,
    },
    Family {
        name: "Mixamo",
        sides: ["mixamorig:Left", "mixamorig:Right"],
        chains: "- m:Hips=Hips m:Spine=Spine m:Spine1=Spine1 m:Spine2=Spine2 m:Neck=Neck m:Head=Head m:HeadTop_End=Head^
            m:Spine2 %Shoulder=Shoulder %Arm=Arm %ForeArm=ForeArm %Hand=Hand %HandMiddle1=Hand^
            m:Hips %UpLeg=UpLeg %Leg=Leg %Foot=Foot %ToeBase=ToeBase %Toe_End=ToeBase^",
        ankle: "mixamorig:LeftFoot",
        up: Up::Y,
        metres_per_unit: 0.01,
        oriented: true,
    },
    Family {
        name: "HumanIK",
        sides: ["Actor_Left", "Actor_Right"],
        chains: "- Reference= Hips=Hips Spine=Spine Spine1=Spine2 Neck=Neck Head=Head
            Hips %UpLeg=UpLeg %UpLegRoll=UpLeg~Leg %Leg=Leg %LegRoll=Leg~Foot %Foot=Foot %ToeBase=ToeBase
            Spine1 %Shoulder=Shoulder %Arm=Arm %ArmRoll=Arm~ForeArm %ForeArm=ForeArm %ForeArmRoll=ForeArm~Hand %Hand=Hand",
        ankle: "Actor_LeftFoot",
        up: Up::Y,
        metres_per_unit: 0.0254,
        oriented: false,
    },
    Family {
        name: "Unreal",
        sides: ["l", "r"],
        chains: "- root= pelvis=Hips spine_01=Spine spine_02=Spine~Spine1 spine_03=Spine1 spine_04=Spine1~Spine2
            spine_04 spine_05=Spine2 neck_01=Neck neck_02=Neck~Head head=Head
            spine_05 clavicle_%=Shoulder upperarm_%=Arm lowerarm_%=ForeArm hand_%=Hand middle_01_%=Hand^
            upperarm_% upperarm_twist_01_%=Arm~ForeArm
            pelvis thigh_%=UpLeg thigh_twist_01_%=UpLeg~Leg
            thigh_% calf_%=Leg calf_twist_01_%=Leg~Foot
            calf_% foot_%=Foot ball_%=ToeBase
            root ik_foot_root=
            ik_foot_root ik_foot_%=Foot
            root ik_hand_root=
            ik_hand_root ik_hand_%=Hand",
        ankle: "foot_l",
        up: Up::Z,
        metres_per_unit: 0.01,
        oriented: true,
    },
    Family {
        name: "Rigify",
        sides: ["L", "R"],
        chains: "- root= DEF-spine=Hips DEF-spine.001=Spine DEF-spine.002=Spine1 DEF-spine.003=Spine2
            DEF-spine.003 DEF-spine.004=Neck DEF-spine.005=Neck~Head DEF-spine.006=Head
            DEF-spine.003 DEF-shoulder.%=Shoulder DEF-upper_arm.%=Arm DEF-upper_arm.%.001=Arm~ForeArm
            DEF-upper_arm.%.001 DEF-forearm.%=ForeArm DEF-forearm.%.001=ForeArm~Hand DEF-hand.%=Hand
            DEF-spine DEF-pelvis.%=Hips
            DEF-spine DEF-thigh.%=UpLeg DEF-thigh.%.001=UpLeg~Leg DEF-shin.%=Leg DEF-shin.%.001=Leg~Foot
            DEF-shin.%.001 DEF-foot.%=Foot heel.02.%=Foot~ToeBase
            DEF-foot.% DEF-toe.%=ToeBase",
        ankle: "DEF-foot.L",
        up: Up::Z,
        metres_per_unit: 1.0,
        oriented: true,
    },
    Family {
        name: "Daz",
        sides: ["l", "r"],
        chains: "- hip=Hips abdomenLower=Spine abdomenUpper=Spine1 chestLower=Spine1~Spine2 chestUpper=Spine2
            chestUpper neckLower=Neck neckUpper=Neck~Head head=Head
            chestUpper %Collar=Shoulder %ShldrBend=Arm %ShldrTwist=Arm~ForeArm %ForearmBend=ForeArm
            %ForearmBend %ForearmTwist=ForeArm~Hand %Hand=Hand
            hip pelvis=Hips
            pelvis %ThighBend=UpLeg %ThighTwist=UpLeg~Leg %Shin=Leg %Foot=Foot %Metatarsals=Foot~ToeBase %Toe=ToeBase",
        ankle: "lFoot",
        up: Up::Y,
        metres_per_unit: 0.01,
        oriented: false,
    },
    Family {
        name: "Xsens",
        sides: ["Left", "Right"],
        chains: "- Hips=Hips Chest=Spine Chest2=Spine1 Chest3=Spine1~Spine2 Chest4=Spine2 Neck=Neck Head=Head
            Chest4 %Collar=Shoulder %Shoulder=Arm %Elbow=ForeArm %Wrist=Hand
            Hips %Hip=UpLeg %Knee=Leg %Ankle=Foot %Toe=ToeBase",
        ankle: "LeftAnkle",
        up: Up::Z,
        metres_per_unit: 0.001,
        oriented: false,
    },
    Family {
        name: "SMPL",
        sides: ["left", "right"],
        chains: "- pelvis=Hips spine1=Spine spine2=Spine1 spine3=Spine2 neck=Neck head=Head
            pelvis %_hip=UpLeg %_knee=Leg %_ankle=Foot %_foot=ToeBase
            spine3 %_collar=Shoulder %_shoulder=Arm %_elbow=ForeArm %_wrist=Hand %_hand=Hand^",
        ankle: "left_ankle",
        up: Up::MinusY,
        metres_per_unit: 1.0,
        oriented: false,
    },
    Family {
        name: "bare, with no names, toes, neck or collars",
        sides: ["a", "b"],
        chains: "- j0=Hips j1=Spine2 j2=Head
            j0 %1=UpLeg %2=Leg %3=Foot
            j1 %4=Arm %5=ForeArm %6=Hand",
        ankle: "a3",
        up: Up::X,
        metres_per_unit: 0.01,
        oriented: true,
    },
];

/// A joint, its parent's name, and where it is on the standard rig.
struct Node {
    name: String,
    parent: String,
    place: String,
    side: &'static str,
}

impl Family {
    /// `standard` is on the standard rig, and is turned to walk along a diagonal.
    pub fn save(&self, standard: &Capture) -> Capture {
        let nodes = self.nodes();
        let parent = |node: &Node| nodes.iter().position(|other| other.name == node.parent);
        let turn = self.up.to_y().inverse() * Quat::from_yaw(2.2);
        let axes = |index: usize| {
            let tumble = Vec3::new(0.9, -1.7, 0.4) * index as f32;
            if self.oriented { Quat::from_rotation_vector(tumble) } else { self.up.to_y() }
        };
        let pose = |frame: usize| {
            let frame = standard.world(frame);
            let in_file = |(index, node): (usize, &Node)| {
                let Transform { position, rotation } = node.in_world(&frame);
                Transform {
                    position: turn * position / self.metres_per_unit,
                    rotation: turn * rotation * axes(index),
                }
            };
            let world: Vec<Transform> = nodes.iter().enumerate().map(in_file).collect();
            let local =
                |(node, &own): (&Node, &Transform)| parent(node).map_or(own, |at| world[at].inverse() * own);
            nodes.iter().zip(&world).map(local).collect::<Vec<_>>()
        };
        let poses: Vec<Transform> = (0..standard.frames()).flat_map(pose).collect();
        let joint = |(node, first): (&Node, &Transform)| Joint {
            name: node.name.clone(),
            parent: parent(node),
            offset: first.position,
            tip: None,
        };
        let skeleton = Skeleton { joints: nodes.iter().zip(&poses).map(joint).collect() };
        Capture { skeleton, frame_time: standard.frame_time, poses }
    }

    /// In depth-first order.
    fn nodes(&self) -> Vec<Node> {
        let mut waiting = Vec::new();
        for line in self.chains.lines() {
            for (word, side) in
                self.sides.into_iter().zip(["Left", "Right"]).take(1 + usize::from(line.contains('%')))
            {
                let line = line.replace('%', word);
                let joints: Vec<_> = line
                    .split_whitespace()
                    .map(|joint| joint.split_once('=').unwrap_or((joint, "")))
                    .collect();
                waiting.extend(joints.array_windows().map(|[(parent, _), (name, place)]| Node {
                    name: name.to_string(),
                    parent: parent.to_string(),
                    place: place.to_string(),
                    side,
                }));
            }
        }
        let (mut nodes, mut open) = (Vec::new(), vec!["-".to_owned()]);
        while let Some(parent) = open.pop() {
            if let Some(child) = waiting.iter().position(|node| node.parent == parent) {
                open.extend([parent, waiting[child].name.clone()]);
                nodes.push(waiting.remove(child));
            }
        }
        assert!(waiting.is_empty(), "{} has a chain with no parent", self.name);
        nodes
    }
}

impl Node {
    fn in_world(&self, frame: &[Transform]) -> Transform {
        let tree = &STANDARD.skeleton;
        let joint =
            |name: &str| tree.find(name).or_else(|| tree.find(&format!("{}{name}", self.side))).unwrap();
        if let Some((from, to)) = self.place.split_once('~') {
            let from = frame[joint(from)];
            Transform { position: from.position.mix(frame[joint(to)].position, 0.5), ..from }
        } else if let Some(joint) = self.place.strip_suffix('^').map(joint) {
            Transform { position: frame[joint] * tree.joints[joint].tip.unwrap(), ..frame[joint] }
        } else if self.place.is_empty() {
            Transform::IDENTITY
        } else {
            frame[joint(&self.place)]
        }
    }
}
