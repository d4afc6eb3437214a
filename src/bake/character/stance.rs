//! Standing a character as the standard form has it: facing +Z, on straight legs and flat feet.

use super::body::Body;
use super::soles;
use crate::anim::{ArmJoints, FoundLeg, Humanoid, LegJoints, MAX_JOINTS, Rig, Roles, Side};
use crate::error::{Error, Result};
use crate::import::gltf::{Affine, bounds};
use crate::math::series::mean;
use crate::math::{Quat, Real, Transform, Vec3};

/// A direction whose cosine with an axis is over this was modelled along that axis.
const ALONG_AN_AXIS: f32 = 0.95;

/// Poses `body` as its rig stands. Also returns the file's units to a metre of the rig.
pub fn standardise(body: &mut Body, found: &Humanoid) -> Result<(Rig, f32)> {
    if found.head == found.chest {
        return Err(Error::new("the skeleton is not a person's: it has no head above its arms"));
    }
    let units = orient(body, found)?;
    let legs = Side::BOTH.map(|side| with_toes(body, found.legs[side as usize], side));
    let arms = Side::BOTH.map(|side| with_wrist(body, found, side));
    if body.places.len() > MAX_JOINTS {
        return Err(Error::new(format!("it has more than {MAX_JOINTS} joints, with the toes that it lacks")));
    }
    straighten(body, legs);
    let foot = soles::fit(body, legs)?;
    centre_pelvis(body, found.pelvis, legs[0].hip);
    let new = body.prune(found.pelvis);
    let chest = new[found.chest];
    let waist = body.skeleton.lineage(chest).take_while(|&joint| joint != 0).last();
    let waist = waist.ok_or_else(|| {
        Error::new("its arms and its legs hang from one joint").mend("give it a spine of at least one bone")
    })?;
    let arms = arms.map(|arm| arm.map(|joint| new[joint]));
    let legs = legs.map(|leg| [leg.hip, leg.knee, leg.ankle, leg.ball].map(|joint| new[joint]));
    let roles = Roles {
        waist,
        chest,
        head: new[found.head],
        arms: arms.map(|[shoulder, elbow, wrist]| ArmJoints { shoulder, elbow, wrist }),
        legs: legs.map(|[hip, knee, ankle, ball]| LegJoints { hip, knee, ankle, ball }),
    };
    add_tips(body, &roles, foot.toes);
    let mut rig = Rig::new(body.skeleton.clone(), roles);
    rig.leg.foot = foot;
    let mut points = body.skin.iter().map(|point| &point.position).chain(&body.places);
    if !(1.0..10.0).contains(&rig.height()) || !points.all(|point| point.length() < 10.0) {
        return Err(Error::new("its mesh and its skeleton are not a person's shape together")
            .mend("apply the transforms of both, and export it again"));
    }
    Ok((rig, units))
}

/// Turns the body upright and to the front, with its hips at the origin and legs of the standard length.
fn orient(body: &mut Body, found: &Humanoid) -> Result<f32> {
    let both = |joint: fn(&FoundLeg) -> usize| found.legs.map(|leg| body.places[joint(&leg)]);
    let (hips, knees, ankles) = (both(|leg| leg.hip), both(|leg| leg.knee), both(|leg| leg.ankle));
    let up = snapped(body.places[found.head] - mean(ankles));
    let across = knees[0] - knees[1] + hips[0] - hips[1];
    let ahead = snapped(across.cross(up));
    let turn = Affine { axes: [up.cross(ahead), up, ahead], origin: Vec3::ZERO }.rigid().rotation.inverse();
    let [thigh, shin] = [(hips, knees), (knees, ankles)]
        .map(|(tops, ends)| mean([0, 1].map(|side| (tops[side] - ends[side]).length())));
    let (standard, middle) = (Rig::standard().leg, mean(hips));
    let units = (thigh + shin) / (standard.thigh + standard.shin);
    if !(1e-9..1e9).contains(&units) || thigh.at_most(shin) < 0.2 * (thigh + shin) {
        return Err(Error::new("a thigh or a shin is too short to be a person's"));
    }
    body.places.iter_mut().for_each(|place| *place = turn * (*place - middle) / units);
    for point in &mut body.skin {
        (point.position, point.normal) = (turn * (point.position - middle) / units, turn * point.normal);
    }
    Ok(units)
}

fn snapped(direction: Vec3) -> Vec3 {
    let direction = direction.normalized();
    let mut axes = [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]);
    axes.find(|axis| axis.dot(direction) > ALONG_AN_AXIS).unwrap_or(direction)
}

/// A foot without toes gets them, in the middle of the front of its skin.
fn with_toes(body: &mut Body, FoundLeg { hip, knee, ankle, ball }: FoundLeg, side: Side) -> LegJoints {
    let ball = ball.unwrap_or_else(|| {
        let (foot, at) = (body.flesh(ankle), body.places[ankle]);
        let front = bounds(foot.iter().copied())[1].z;
        let ahead = foot.iter().copied().filter(|point| point.z > at.z.mix(front, 0.5));
        let [low, high] = bounds(ahead.clone());
        let place = if ahead.count() > 0 { low.mix(high, 0.5) } else { at + Vec3::new(0.0, -0.05, 0.135) };
        body.add_joint(format!("{}_toes", side.name()), ankle, place)
    });
    LegJoints { hip, knee, ankle, ball }
}

/// The shoulder, the elbow and the wrist. An arm that ends at its elbow gets one.
fn with_wrist(body: &mut Body, found: &Humanoid, side: Side) -> [usize; 3] {
    let arm = found.arms[side as usize];
    let wrist = arm.wrist.unwrap_or_else(|| {
        let [shoulder, elbow] = [arm.shoulder, arm.elbow].map(|joint| body.places[joint]);
        let flesh = body.flesh(arm.elbow);
        let along = if flesh.is_empty() { elbow - shoulder } else { mean(flesh) - elbow };
        let place = elbow + along.normalized() * (0.85 * (elbow - shoulder).length());
        body.add_joint(format!("{}_wrist", side.name()), arm.elbow, place)
    });
    [arm.shoulder, arm.elbow, wrist]
}

/// Hangs both legs straight down from mirrored hips, alike in length, with the feet flat and pointing ahead.
fn straighten(body: &mut Body, legs: [LegJoints; 2]) {
    let at = body.places.clone();
    let length = |bone: fn(&LegJoints) -> [usize; 2]| {
        mean(legs.map(|leg| bone(&leg)).map(|[top, end]| (at[top] - at[end]).length()))
    };
    let (thigh, shin) = (length(|leg| [leg.hip, leg.knee]), length(|leg| [leg.knee, leg.ankle]));
    let left_hip = at[legs[0].hip].mix(at[legs[1].hip].mirrored(), 0.5);
    let mut moves = vec![Transform::IDENTITY; at.len()];
    for (leg, hip) in legs.into_iter().zip([left_hip, left_hip.mirrored()]) {
        let ahead = Quat::from_yaw(-(at[leg.ball] - at[leg.ankle]).flat().yaw().within(-0.8, 0.8));
        let hanging = |top: usize, end: usize| Quat::between(ahead * (at[end] - at[top]), -Vec3::Y) * ahead;
        let foot: Vec<Vec3> =
            body.flesh(leg.ankle).iter().map(|&point| ahead * (point - at[leg.ankle])).collect();
        for (joint, drop, rotation) in [
            (leg.hip, 0.0, hanging(leg.hip, leg.knee)),
            (leg.knee, thigh, hanging(leg.knee, leg.ankle)),
            (leg.ankle, thigh + shin, soles::levelling(&foot) * ahead),
        ] {
            let by = Transform { position: hip - Vec3::Y * drop - rotation * at[joint], rotation };
            moves
                .iter_mut()
                .zip(body.below(joint))
                .filter(|(_, below)| *below)
                .for_each(|(own, _)| *own = by);
        }
    }
    body.bend(&moves);
}

/// The pelvis turns about a point midway between the hips. Some rigs have it on the floor.
fn centre_pelvis(body: &mut Body, pelvis: usize, hip: usize) {
    let [own, middle] = [pelvis, hip].map(|joint| Vec3 { x: 0.0, ..body.places[joint] });
    let place = if (own - middle).length() < 0.25 { own } else { middle };
    body.places[pelvis] = place;
    body.shift(Vec3::Z * -place.z);
}

/// The head's tip is as high as its skin, and each hand's as far out.
fn add_tips(body: &mut Body, roles: &Roles, toes: f32) {
    let head = body.places[roles.head];
    let skull = Some(body.flesh(roles.head)).filter(|skull| !skull.is_empty());
    let crown = bounds(skull.unwrap_or_else(|| body.flesh(0)))[1].y;
    body.skeleton.joints[roles.head].tip = Some(Vec3::Y * (crown - head.y).at_least(0.02));
    for (arm, leg) in roles.arms.iter().zip(roles.legs) {
        let wrist = body.places[arm.wrist];
        let along = (wrist - body.places[arm.elbow]).normalized();
        let hand =
            body.flesh(arm.wrist).iter().map(|&point| (point - wrist).dot(along)).fold(0.05, Real::at_least);
        body.skeleton.joints[arm.wrist].tip = Some(along * hand);
        body.skeleton.joints[leg.ball].tip = Some(Vec3::Z * toes);
    }
}
