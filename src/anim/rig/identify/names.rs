//! What a joint's name says about it, in the conventions of the common rigs.

use crate::anim::rig::side::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Leg,
    Arm,
}

/// How names end, for the top, the middle and the end of a limb. The first that fits counts.
const SURE: [(Kind, usize, &[&str]); 6] = [
    (Kind::Leg, 0, &["upleg", "upperleg", "legupper", "thigh", "femur"]),
    (Kind::Leg, 1, &["knee", "shin", "calf", "tibia", "lowerleg", "lowleg", "leglower"]),
    (Kind::Leg, 2, &["ankle"]),
    (Kind::Arm, 0, &["upperarm", "uparm", "armupper", "shldr", "humerus"]),
    (Kind::Arm, 1, &["elbow", "forearm", "lowerarm", "lowarm", "armlower", "radius"]),
    (Kind::Arm, 2, &["wrist"]),
];
const SURE_WEIGHT: f32 = 5.0;
/// These mean another joint in some rigs: SMPL's foot is the toes, and Mixamo's shoulder is the collarbone.
const LIKELY: [(Kind, usize, &[&str]); 6] = [
    (Kind::Leg, 0, &["hip"]),
    (Kind::Leg, 1, &["leg"]),
    (Kind::Leg, 2, &["foot"]),
    (Kind::Arm, 0, &["arm", "shoulder"]),
    (Kind::Arm, 1, &[]),
    (Kind::Arm, 2, &["hand"]),
];
/// Words in the names of joints that only help to skin or to animate a body.
const HELPERS: [&str; 12] =
    ["twist", "roll", "share", "ik", "fk", "pole", "target", "mch", "tweak", "rigmesh", "heel", "ctrl"];
/// Words that add nothing.
const FILLERS: [&str; 8] = ["bend", "jnt", "jj", "bone", "bn", "def", "bind", "skin"];

#[derive(Clone, Copy, Debug, Default)]
pub struct Name {
    pub side: Option<Side>,
    pub is_helper: bool,
    pub is_head: bool,
    pub is_toe: bool,
    /// It only marks where a bone ends.
    pub is_end: bool,
    /// The limb, the place in it from 0 at the top, and how sure that is.
    role: Option<(Kind, usize, f32)>,
}

impl Name {
    pub fn read(name: &str) -> Self {
        let words = words(name.rsplit([':', '|']).next().unwrap_or(name));
        let side_of = |word: &String| match word.as_str() {
            "l" | "lf" | "left" => Some(Side::Left),
            "r" | "rt" | "right" => Some(Side::Right),
            _ => None,
        };
        let meaningful =
            words.iter().filter(|word| side_of(word).is_none() && !FILLERS.contains(&word.as_str()));
        let stem: String = meaningful.map(String::as_str).collect();
        let role_in = |table: [(Kind, usize, &[&str]); 6], weight: f32| {
            let fitting = table.into_iter().find(|(.., ends)| ends.iter().any(|end| stem.ends_with(end)));
            fitting.map(|(kind, place, _)| (kind, place, weight))
        };
        let is_helper = words.iter().any(|word| HELPERS.contains(&word.as_str()));
        Self {
            side: words.iter().find_map(side_of),
            is_helper,
            is_head: stem.ends_with("head") && !stem.ends_with("forehead") && !is_helper,
            is_toe: stem.contains("toe") || stem.ends_with("ball"),
            is_end: words.last().is_some_and(|word| ["nub", "end", "tip"].contains(&word.as_str())),
            role: role_in(SURE, SURE_WEIGHT).or_else(|| role_in(LIKELY, 2.0)),
        }
    }

    /// What speaks against this joint's having a `place` in a limb. It is negative if the name is for it.
    pub fn cost_as(&self, kind: Kind, place: usize) -> f32 {
        match self.role {
            _ if self.is_helper => 3.0,
            _ if self.is_toe => SURE_WEIGHT,
            Some((own_kind, own_place, weight)) if (own_kind, own_place) == (kind, place) => -weight,
            // A plain name counts for more than lengths, which a caricature has all wrong.
            Some((own_kind, _, weight)) if own_kind == kind && weight == SURE_WEIGHT => weight,
            Some(_) => 1.0,
            None => 0.0,
        }
    }
}

/// In lower case, parted at anything but a letter and where a capital begins a word: `LHip_02` is `l`, `hip`.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|c: char| !c.is_ascii_alphabetic()).map(str::as_bytes) {
        let lower = |at: usize| run.get(at).is_some_and(u8::is_ascii_lowercase);
        let mut start = 0;
        for end in 1..=run.len() {
            if end == run.len() || (!lower(end) && (lower(end - 1) || lower(end + 1))) {
                words.push(String::from_utf8_lossy(&run[start..end]).to_ascii_lowercase());
                start = end;
            }
        }
    }
    words
}
