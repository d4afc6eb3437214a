//! A walk from standing to standing: the legs under the swaying body.
//!
//! A nearly straight knee turns a millimetre of reach into degrees of bend, so the knees are authored and
//! the heights follow: the pelvis's from the supporting knee, and a swinging foot's from its own.

use super::body::{Body, SETTLING};
use super::curve::Curve;
use super::figures::*;
use super::plan::{Step, WAIT};
use super::posture::{Foot, Posture, hip_rise, knee_bend, standing_spot};
use super::wander::Wander;
use crate::anim::{LegShape, Side};
use crate::math::{Place, Real, Vec3, hermite};

/// The heel rises as this power of time.
const HEEL_RISE: f32 = 2.5;
/// Seconds over which a velocity is measured.
const INSTANT: f32 = 0.002;

/// A foot's time on the ground.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub side: Side,
    pub spot: Place,
    /// Infinitely early for the feet that stand at the start.
    pub touchdown: f32,
    /// Infinitely late for the feet that stand at the end.
    pub lift_off: f32,
    flat: f32,
    heel_off: f32,
    strike_pitch: f32,
    push_pitch: f32,
}

impl Stance {
    fn standing(side: Side, spot: Place) -> Self {
        let (always, never) = (f32::NEG_INFINITY, f32::INFINITY);
        Self {
            side,
            spot,
            touchdown: always,
            flat: always,
            heel_off: never,
            lift_off: never,
            strike_pitch: 0.0,
            push_pitch: 0.0,
        }
    }

    fn landing(step: &Step) -> Self {
        let strike_pitch = -STRIKE_PITCH.radians(step.length);
        Self {
            touchdown: step.time,
            flat: step.at(FOOT_FLAT),
            strike_pitch,
            ..Self::standing(step.side, step.spot)
        }
    }

    fn foot(&self, leg: &LegShape, time: f32) -> Foot {
        let share = |from: f32, to: f32| (time - from) / (to - from);
        let pitch = if time < self.flat {
            hermite(self.strike_pitch, -1.8 * self.strike_pitch, share(self.touchdown, self.flat))
        } else if time > self.heel_off {
            self.push_pitch * libm::powf(share(self.heel_off, self.lift_off), HEEL_RISE)
        } else {
            0.0
        };
        Foot::rolled(&leg.foot, self.spot, pitch)
    }
}

/// A foot's way from one stance to the next, which it leaves and joins at their own velocities.
struct Swing {
    across: Curve,
    ahead: Curve,
    pitch: Curve,
    toes: Curve,
    knee: Curve,
}

pub struct Walk {
    leg: LegShape,
    body: Body,
    height: Curve,
    /// The feet take turns, right first.
    pub stances: Vec<Stance>,
    /// From each stance to the next but one.
    swings: Vec<Swing>,
}

impl Walk {
    pub fn new(leg: LegShape, steps: &[Step]) -> Self {
        let standing = [Side::Right, Side::Left].map(|side| Stance::standing(side, standing_spot(side)));
        let stances = standing.into_iter().chain(steps[1..].iter().map(Stance::landing)).collect();
        // The heel lifts, the height and the swings each build on the one before, so the last two start empty.
        let height = Curve::through([(0.0, 0.0), (1.0, 0.0)]);
        let mut walk = Self { leg, body: Body::new(steps), height, stances, swings: Vec::new() };
        for (index, pair) in steps.windows(2).enumerate() {
            walk.stances[index] = walk.pushing_off(index, pair);
        }
        walk.height = walk.heights(steps);
        walk.swings = steps.windows(2).enumerate().map(|(index, pair)| walk.swing(index, pair)).collect();
        walk
    }

    pub fn posture(&self, time: f32) -> Posture {
        let wander = Wander::at(time).scaled(self.body.under_way.at(time));
        Posture {
            pelvis: self.body.pelvis(time, self.height.at(time)),
            feet: Side::BOTH.map(|side| self.foot(side, time)),
            chest: wander.chest() * self.body.chest(time),
            head: wander.head() * self.body.head(time),
            shrug: 0.0,
            arms: Side::BOTH.map(|side| wander.arm(side, self.body.arm(side, time))),
        }
    }

    fn hip(&self, side: Side, time: f32) -> Vec3 {
        self.body.pelvis(time, self.height.at(time)) * self.leg.hip(side)
    }

    /// The height of the pelvis at which the leg of `stance` has this many degrees of bend.
    fn height_for(&self, stance: &Stance, time: f32, knee: f32) -> f32 {
        let hip = self.body.pelvis(time, 0.0) * self.leg.hip(stance.side);
        let ankle = stance.foot(&self.leg, time).ankle;
        ankle.y + hip_rise(&self.leg, hip, ankle, knee.to_radians()) - hip.y
    }

    /// The stance that ends in the first of two steps, its heel lifting no earlier than the knee needs.
    fn pushing_off(&self, index: usize, steps: &[Step]) -> Stance {
        let step = &steps[0];
        let push_pitch = PUSH_PITCH.radians(effort(step, &steps[1]));
        let lifting =
            |heel_off| Stance { heel_off, lift_off: step.toe_off(), push_pitch, ..self.stances[index] };
        if step.length == 0.0 {
            return lifting(step.at(-0.1));
        }
        let reaches = |stance: Stance| {
            TRAILING_KNEE.iter().zip(STANCE_KNEE).all(|(trailing, (moment, leading))| {
                let height =
                    |stance, knee: ByPace| self.height_for(stance, step.at(moment), knee.at(step.length));
                height(&stance, *trailing) > height(&self.stances[index + 1], leading)
            })
        };
        let (mut early, mut late) = (step.at(-0.7), step.time);
        for _ in 0..16 {
            let middle = early.midpoint(late);
            *(if reaches(lifting(middle)) { &mut early } else { &mut late }) = middle;
        }
        lifting(early)
    }

    fn heights(&self, steps: &[Step]) -> Curve {
        let key = |stance, time, knee| (time, self.height_for(stance, time, knee));
        let (first, last) = (&self.stances[1], &self.stances[steps.len() - 1]);
        let mut keys = vec![key(first, WAIT, STAND_KNEE)];
        for (pair, stance) in steps.windows(2).zip(&self.stances[1..]) {
            for (moment, knee) in &STANCE_KNEE {
                keys.push(key(
                    stance,
                    pair[0].at(*moment),
                    knee.at(pair[0].length.mix(pair[1].length, *moment)),
                ));
            }
        }
        // The weight comes back between the feet, and whichever leg has further to reach decides.
        let closing = &self.stances[steps.len()];
        keys.extend([0.0, 0.15, 0.3, 0.6, 1.0].map(|share| {
            let time = closing.touchdown + share * SETTLING;
            let knee = STAND_KNEE + 1.0 - share;
            (time, key(last, time, knee).1.at_most(key(closing, time, knee).1))
        }));
        Curve::through(keys)
    }

    /// The swing during the first of two steps.
    fn swing(&self, index: usize, steps: &[Step]) -> Swing {
        let (from, to) = (&self.stances[index], &self.stances[index + 2]);
        let (start, end, length) = (from.lift_off, to.touchdown, steps[1].length);
        let [before, leaving] = [start - INSTANT, start].map(|time| from.foot(&self.leg, time));
        let [landing, after] = [end, end + INSTANT].map(|time| to.foot(&self.leg, time));
        let join = |[before, leaving, landing, after]: [f32; 4], between: &[(f32, f32)]| {
            let between = between.iter().map(|&(share, value)| (start.mix(end, share), value));
            let keys = [(start, leaving)].into_iter().chain(between).chain([(end, landing)]);
            Curve::sloped(keys, [leaving - before, after - landing].map(|change| change / INSTANT))
        };
        let ends = |channel: fn(Foot) -> f32| [before, leaving, landing, after].map(channel);
        let knee = |time, foot: Foot| knee_bend(&self.leg, self.hip(to.side, time), foot.ankle);

        let bow = leaving.ankle.x.midpoint(landing.ankle.x) + SWING_BOW * to.side.sign();
        let (late, lead) = SWING_LEAD;
        let ahead = join(ends(|foot| foot.ankle.z), &[]).at(start.mix(end, late))
            + lead.at(effort(&steps[1], &steps[0]));
        let pitches = SWING_PITCH.map(|(share, left)| (share, landing.pitch.mix(leaving.pitch, left)));
        let landed = knee(end, landing);
        let knees = [
            knee(start - INSTANT, before),
            knee(start, leaving),
            landed,
            knee(end + INSTANT, after) - LANDING_JOLT.radians(length) * INSTANT,
        ];
        let mut swing = Swing {
            across: join(ends(|foot| foot.ankle.x), &[(0.5, bow)]),
            ahead: join(ends(|foot| foot.ankle.z), &[(late, ahead)]),
            pitch: join(ends(|foot| foot.pitch), &pitches),
            toes: Curve::sloped(
                [(start, leaving.toes), (start.mix(end, 0.7), 0.0)],
                [(leaving.toes - before.toes) / INSTANT, 0.0],
            ),
            knee: join(knees, &[]),
        };
        let clearing = CLEARANCE.map(|(share, clearance)| {
            let time = start.mix(end, share);
            let mut foot = self.swinging(&swing, index, time);
            foot.ankle.y += clearance.at(length) - foot.clearance(&self.leg.foot);
            (share, knee(time, foot).at_least(landed))
        });
        swing.knee = join(knees, &clearing);
        swing
    }

    fn swinging(&self, swing: &Swing, index: usize, time: f32) -> Foot {
        let Stance { side, spot, .. } = self.stances[index];
        let hip = self.hip(side, time);
        let mut ankle = Vec3::new(swing.across.at(time), 0.0, swing.ahead.at(time));
        ankle.y = hip.y - hip_rise(&self.leg, hip, ankle, swing.knee.at(time));
        Foot { ankle, yaw: spot.yaw, pitch: swing.pitch.at(time), toes: swing.toes.at(time) }
    }

    fn foot(&self, side: Side, time: f32) -> Foot {
        let latest = self.stances.iter().rposition(|stance| stance.side == side && stance.touchdown <= time);
        let index = latest.unwrap_or_default();
        if time <= self.stances[index].lift_off {
            self.stances[index].foot(&self.leg, time)
        } else {
            self.swinging(&self.swings[index], index, time)
        }
    }
}

/// The length by which to look up a figure for `step`: less than its own when the foot's stride is cut
/// short by its `neighbour`, as in starting and stopping.
fn effort(step: &Step, neighbour: &Step) -> f32 {
    step.length.at_most(step.length.midpoint(neighbour.length))
}
