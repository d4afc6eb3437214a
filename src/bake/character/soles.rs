//! Measuring a character's soles from its mesh, so that they are the very soles that are planted.

use super::body::Body;
use crate::anim::{FootShape, LegJoints, toe_bend};
use crate::error::{Error, Result};
use crate::import::gltf::{Influences, bounds};
use crate::math::{Quat, Real, Vec3, ramp};

// Slopes at which a foot meets the ground. A round heel or toe is rolled over as if it ended where they touch it.
const HEEL_STRIKE: f32 = 0.35;
const TOE_OFF: f32 = 0.8;

/// The pitch that lays the skin of a `foot` flat: the one at which it would rest on a table.
pub fn levelling(foot: &[Vec3]) -> Quat {
    let [low, high] = bounds(foot.iter().copied());
    let middle = low.z.mix(high.z, 0.4);
    // Of the lines under the foot, the one that is highest beneath its middle.
    let height =
        |slope: f32| foot.iter().map(|at| at.y - slope * (at.z - middle)).fold(f32::MAX, Real::at_most);
    let [mut least, mut most] = [-1.2, 0.3];
    for _ in 0..24 {
        let [lower, upper] = [1.0, 2.0].map(|thirds| least.mix(most, thirds / 3.0));
        if height(lower) < height(upper) { least = lower } else { most = upper }
    }
    // Too little skin has no underside to speak of.
    let slope = least.mix(most, 0.5);
    Quat::from_pitch(if foot.len() < 8 || !(-1.19..0.29).contains(&slope) {
        0.0
    } else {
        slope.angle_with(1.0)
    })
}

/// Stands `body`, whose legs hang straight, on y = 0, with its toe joints where the soles need them.
pub fn fit(body: &mut Body, legs: [LegJoints; 2]) -> Result<FootShape> {
    let feet = legs.map(|leg| skin(body, leg));
    if feet.iter().any(Vec::is_empty) {
        return Err(Error::new("no part of its mesh moves with its feet").mend("give the feet skin weights"));
    }
    let bottoms = feet.each_ref().map(|skin| bounds(skin.iter().copied())[0].y);
    let ankle_height = (-bottoms[0].mix(bottoms[1], 0.5)).at_least(0.01);
    let farthest = |way: f32, slope: f32| {
        let feet = feet.iter().zip(bottoms);
        let reaches =
            feet.flat_map(|(skin, bottom)| skin.iter().map(move |at| way * at.z - (at.y - bottom) / slope));
        reaches.fold(0.0, Real::at_least)
    };
    let [left_ball, right_ball] = legs.map(|leg| body.places[leg.ball] - body.places[leg.ankle]);
    let (tip, ball) = (farthest(1.0, TOE_OFF).at_least(0.06), left_ball.mix(right_ball, 0.5));
    let arch = ball.z.within(0.5 * tip, 0.8 * tip);
    let ball_height = (ball.y + ankle_height).within(0.005, (0.25 * arch).at_most(ankle_height));
    let foot =
        FootShape { ankle_height, ball_height, heel: farthest(-1.0, HEEL_STRIKE), arch, toes: tip - arch };

    body.shift(Vec3::Y * (ankle_height - body.places[legs[0].ankle].y));
    for (leg, bottom) in legs.into_iter().zip(bottoms) {
        let in_foot = body.below(leg.ankle);
        for point in &mut body.skin {
            point.position.y -= (bottom + ankle_height) * point.influences.share(|joint| in_foot[joint]);
        }
        let ball = body.places[leg.ankle] + foot.ball_offset();
        // Other tools take the joint after the ball for the end of the foot.
        let out = |&joint: &usize| (body.places[joint] - ball).length();
        let end = body.skeleton.children(leg.ball).max_by(|a, b| out(a).total_cmp(&out(b)));
        end.inspect(|&end| body.places[end] = ball + Vec3::Z * foot.toes);
        body.places[leg.ball] = ball;
        mend_weights(body, leg, &foot);
    }
    Ok(foot)
}

/// The skin of a foot, from its ankle. It may be the shin's: some rigs end their weights there.
fn skin(body: &Body, leg: LegJoints) -> Vec<Vec3> {
    let ankle = body.places[leg.ankle];
    let low = body.flesh(leg.knee).into_iter().filter(|at| at.y < ankle.y);
    low.chain(body.flesh(leg.ankle)).map(|at| at - ankle).collect()
}

/// Makes the tread move as the planted sole does: the shin has no hold on it, and it stays down with the toes.
fn mend_weights(body: &mut Body, leg: LegJoints, foot: &FootShape) {
    let [in_shin, in_foot, in_toes] = [leg.knee, leg.ankle, leg.ball].map(|top| body.below(top));
    let (ball, has_toes) = (body.places[leg.ball], !body.flesh(leg.ball).is_empty());
    let lifted = Quat::from_pitch(toe_bend(1.0));
    for point in body.skin.iter_mut().filter(|point| point.influences.share(|joint| in_shin[joint]) > 0.5) {
        let (at, own) = (point.position, point.influences);
        let kept = ramp(at.y, 0.25 * foot.ankle_height, foot.ankle_height.at_least(0.05));
        let toes = own.share(|joint| in_toes[joint]);
        let dipped = (ball + lifted * (at - ball)).y.at_most(0.0);
        let mut needed = dipped / (dipped - at.y.at_least(0.0) - 1e-4);
        if !has_toes && at.y < 0.2 {
            let crease = 0.01 + 0.6 * at.y;
            needed = needed.at_least(ramp(at.z - ball.z, -crease, crease));
        }
        let moved = ((needed - toes) / (1.0 - toes).at_least(1e-6)).within(0.0, 1.0);
        let shares = own.iter().flat_map(|(joint, share)| {
            let to_toes = if in_toes[joint] { 0.0 } else { share * moved };
            let to_foot = if in_foot[joint] { 0.0 } else { (share - to_toes) * (1.0 - kept) };
            [(joint, share - to_toes - to_foot), (leg.ankle, to_foot), (leg.ball, to_toes)]
        });
        point.influences = Influences::of(shares);
    }
}
