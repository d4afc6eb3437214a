//! A manifest's `[joints]`, for a rig whose joints are found wrongly.

use serde::Deserialize;
use toml::Spanned;

use crate::anim::{FoundArm, FoundLeg, Humanoid, Skeleton};
use crate::error::{Error, Result};
use crate::files::line_at;

type Limb = Spanned<Vec<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JointsTable {
    head: Spanned<String>,
    left_leg: Limb,
    right_leg: Limb,
    left_arm: Limb,
    right_arm: Limb,
}

impl JointsTable {
    /// `text` is the manifest's.
    pub fn resolve(&self, skeleton: &Skeleton, text: &str) -> Result<Humanoid> {
        let line = |start: usize| line_at(text, start);
        let joint = |name: &String| {
            let known = || skeleton.joints.iter().map(|joint| joint.name.as_str());
            skeleton.find(name).ok_or_else(|| Error::unknown("joint", name, known()))
        };
        let limb = |names: &Limb, least: usize, meaning: &str| {
            let joints = names.get_ref().iter().map(joint).collect::<Result<Vec<_>>>().and_then(|joints| {
                let descend = joints.array_windows().all(|&[a, b]| a != b && skeleton.carries(a, b));
                let is_sound = descend && (least..=least + 1).contains(&joints.len());
                is_sound
                    .then_some(joints)
                    .ok_or_else(|| Error::new(format!("{meaning}, each below the one before")))
            });
            joints.map_err(|error| error.at_line(line(names.span().start)))
        };
        let leg = |names| {
            let joints =
                limb(names, 3, "a leg is the hip, the knee, the ankle and, if there is one, the ball")?;
            Ok::<_, Error>(FoundLeg {
                hip: joints[0],
                knee: joints[1],
                ankle: joints[2],
                ball: joints.get(3).copied(),
            })
        };
        let arm = |names| {
            let joints = limb(names, 2, "an arm is the shoulder, the elbow and, if there is one, the wrist")?;
            Ok::<_, Error>(FoundArm { shoulder: joints[0], elbow: joints[1], wrist: joints.get(2).copied() })
        };
        let at_head = |error: Error| error.at_line(line(self.head.span().start));
        let head = joint(self.head.get_ref()).map_err(at_head)?;
        let (legs, arms) =
            ([leg(&self.left_leg)?, leg(&self.right_leg)?], [arm(&self.left_arm)?, arm(&self.right_arm)?]);
        let chest = skeleton.fork(arms[0].shoulder, arms[1].shoulder);
        let pelvis = skeleton.fork(chest, skeleton.fork(legs[0].hip, legs[1].hip));
        let limbs = [legs[0].hip, legs[1].hip, arms[0].shoulder, arms[1].shoulder];
        let tops: Vec<usize> = limbs.into_iter().chain((head != chest).then_some(head)).collect();
        let overlap =
            (0..tops.len()).any(|a| (0..tops.len()).any(|b| a != b && skeleton.carries(tops[a], tops[b])));
        if overlap || chest == pelvis {
            return Err(at_head(Error::new(
                "the head and the four limbs must be apart, with the arms on a spine",
            )));
        }
        Ok(Humanoid { pelvis, chest, head, arms, legs })
    }

    /// The table as TOML, unless one of its names belongs to an earlier joint too.
    pub fn text(skeleton: &Skeleton, body: &Humanoid) -> Option<String> {
        let name = |joint: usize| {
            let name = &skeleton.joints[joint].name;
            (skeleton.find(name) == Some(joint)).then(|| toml::Value::from(name.as_str()))
        };
        let list = |joints: &[Option<usize>]| {
            joints.iter().flatten().map(|&joint| name(joint)).collect::<Option<_>>().map(toml::Value::Array)
        };
        let [left_leg, right_leg] =
            body.legs.map(|leg| list(&[Some(leg.hip), Some(leg.knee), Some(leg.ankle), leg.ball]));
        let [left_arm, right_arm] =
            body.arms.map(|arm| list(&[Some(arm.shoulder), Some(arm.elbow), arm.wrist]));
        Some(format!(
            "[joints]\nhead = {}\nleft_leg = {}\nright_leg = {}\nleft_arm = {}\nright_arm = {}\n",
            name(body.head)?,
            left_leg?,
            right_leg?,
            left_arm?,
            right_arm?
        ))
    }
}
