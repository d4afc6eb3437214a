//! Playing a capture through one of the solvers that walkers use.

use super::followed::{Followed, Goal};
use crate::anim::feet::{Animation, FeetMode, MOST_HIP_DROP, Planter};
use crate::anim::{EASY_KNEE, Footing, LegShape, STANDARD, Side, headroom};
use crate::bake::analyse::{Performance, Swing, resampled};
use crate::bake::extract::{Cutter, find_actions};
use crate::bake::source::ClipSet;
use crate::error::Result;
use crate::math::series::{mean, sample, smoothed};
use crate::math::{DT, Place, Quat, Real, Transform, Vec2, Vec3};

/// Seconds over which the hips come down for a leg that is shorter than its standard form.
const HIP_EASING: f32 = 0.06;

/// A take whose root has been shifted.
struct Replay<'a> {
    take: &'a Performance,
    shape: LegShape,
    /// From the root that the bake gave it, for each of the file's frames.
    shifts: &'a [Vec3],
    /// The take's frames for each of the file's.
    factor: f32,
}

/// The solvers work on the standard form of a rig, which is measured in a walk, so the take has to have one.
pub fn goals(followed: &Followed, shifts: &[Vec3], mode: FeetMode) -> Result<Vec<Goal>> {
    let mut set = ClipSet { takes: vec![followed.take.clone()], ..ClipSet::default() };
    find_actions(&mut set).map_err(|error| {
        error
            .in_file(&followed.take.name)
            .mend("this method is for walks; `--method offline` cleans any motion")
    })?;
    let Cutter { performances, retarget, .. } = Cutter::new(&set)?;
    let (take, shape) = (&performances[0], retarget.rig.leg);
    let ungripped: Vec<Vec3> =
        shifts.iter().zip(&followed.grip).map(|(&shift, &grip)| shift - grip).collect();
    let replay = Replay { take, shape, shifts: &ungripped, factor: followed.dt / take.dt };

    let mut planter = Planter::new(mode);
    let solve = |tick: usize| {
        let animation = replay.animation(tick as f32 * DT / take.dt);
        let body = planter.plant(&animation, &|_: Vec2| 0.0);
        let pelvis = animation.root.at_height(0.0) * body.pelvis;
        let [left, right] = Side::BOTH.map(|side| shape.points(side, pelvis, &body.legs[side as usize]));
        vec![pelvis, left.ankle, right.ankle, left.ball, right.ball]
    };
    let ticks = (0..(followed.take.seconds() / DT) as usize + 2).map(solve).collect();
    let solved = resampled(ticks, followed.dt / DT);

    // The solver's floor is at 0, and the file's stays where it was on average.
    let floor = mean(followed.frames.iter().map(|frame| frame[0].position.y))
        - mean(take.postures.iter().map(|posture| posture.pelvis.position.y));
    let goal = |((frame, solved), shift): ((&Vec<Transform>, &Vec<Transform>), &Vec3)| {
        let foot = |side: usize| {
            let (leg, ankle) = (STANDARD.roles.legs[side], solved[1 + side]);
            let rotation = retarget.as_captured(leg.ankle, ankle.rotation);
            let toes = retarget.as_captured(leg.ball, solved[3 + side].rotation);
            (Transform { position: ankle.position + Vec3::Y * floor, rotation }, toes)
        };
        let rise = solved[0].position.y + floor - frame[0].position.y;
        Goal { shift: *shift + Vec3::Y * rise, feet: Some([0, 1].map(foot)) }
    };
    let mut goals: Vec<Goal> = followed.frames.iter().zip(&solved).zip(shifts).map(goal).collect();
    for side in [0, 1] {
        replay.free_open_ends(followed, shifts, side, &mut goals);
    }
    if mode == FeetMode::Plant {
        bring_within_reach(followed, &mut goals);
    }
    Ok(goals)
}

impl Replay<'_> {
    fn shifted(&self, place: Place, frame: f32) -> Place {
        Place { position: place.position + sample(self.shifts, frame / self.factor).flat(), ..place }
    }

    /// Where a foot stands in the step that ends after `frame`, or else in its last. It goes with the root as
    /// that is halfway through the step.
    fn spot(&self, side: Side, frame: f32) -> Option<Place> {
        let steps = &self.take.steps[side as usize];
        let step =
            steps.get(steps.partition_point(|step| (step.frames.end - 1) as f32 <= frame)).or(steps.last())?;
        Some(self.shifted(step.spot, 0.5 * (step.frames.start + step.frames.end) as f32))
    }

    fn swing(&self, side: Side, frame: f32) -> Option<&Swing> {
        let begun = &self.take.swings[..self.take.swings.partition_point(|swing| swing.lift <= frame)];
        begun.iter().rfind(|swing| swing.side == side).filter(|swing| frame < swing.land)
    }

    /// The frames from a foot's first touchdown to its last lift-off.
    fn known(&self, side: usize) -> std::ops::RangeInclusive<f32> {
        let steps = &self.take.steps[side];
        steps.first().map_or(f32::MAX, |step| step.frames.start as f32)
            ..=steps.last().map_or(0.0, |step| (step.frames.end - 1) as f32)
    }

    fn animation(&self, frame: f32) -> Animation {
        let (take, root) = (self.take, self.take.root(frame));
        let key = take.pose(frame, root).key;
        let mut animation = Animation {
            root: self.shifted(root, frame),
            shape: self.shape,
            pelvis: key.pelvis,
            legs: key.legs,
            tracks: Side::BOTH.map(|side| take.standing_track(side, frame)),
            footings: Default::default(),
            swings: [0.0; 2],
            landing_room: MOST_HIP_DROP,
            slowness: 0.0,
            dangle: 0.0,
            landing_knee: 0.0,
        };
        for side in Side::BOTH {
            let (index, to) = (side as usize, self.spot(side, frame).unwrap_or(animation.root));
            animation.footings[index] = Footing { from: to, to };
            if let Some(swing) = self.swing(side, frame) {
                let share = (frame - swing.lift) / (swing.land - swing.lift);
                animation.footings[index].from = self.spot(side, swing.lift - 1.0).unwrap_or(to);
                (animation.swings[index], animation.tracks[index]) =
                    (share.at_least(f32::MIN_POSITIVE), take.swinging_track(swing, frame, share));
                animation.landing_room = self.landing_room(swing, to);
            } else if !self.known(index).contains(&frame.at_most((take.postures.len() - 1) as f32)) {
                // A swing that the take cuts off. The foot is kept out of the solver's way, and freed afterwards.
                animation.swings[index] = 0.5;
            }
        }
        animation
    }

    fn landing_room(&self, swing: &Swing, spot: Place) -> f32 {
        let root = self.take.root(swing.land);
        let pelvis =
            self.shifted(root, swing.land).at_height(0.0) * self.take.pose(swing.land, root).key.pelvis;
        let ankle = spot.at_height(0.0)
            * self.take.standing_track(swing.side, swing.land).ankle(&self.shape.foot, 1.0).position;
        headroom(pelvis * self.shape.hip(swing.side), ankle, self.shape.span(EASY_KNEE))
            .within(-MOST_HIP_DROP, MOST_HIP_DROP)
    }

    /// Before its first step and after its last, a foot moves as recorded, from where the solver has it there.
    fn free_open_ends(&self, followed: &Followed, shifts: &[Vec3], side: usize, goals: &mut [Goal]) {
        let (leg, known, last) = (STANDARD.roles.legs[side], self.known(side), goals.len() - 1);
        // The ticks next to an end are blended with those beyond it.
        let margin = 2.0 * DT / followed.dt;
        let first = ((known.start() / self.factor + margin) as usize + 1).min(last)
            * usize::from(*known.start() > 0.0);
        let end = if known.end() / self.factor + 0.5 < last as f32 {
            (known.end() / self.factor - margin) as usize
        } else {
            last
        };
        for (frame, from) in
            (0..first).map(|frame| (frame, first)).chain((end + 1..=last).map(|frame| (frame, end)))
        {
            let recorded = |frame: usize, joint: usize| followed.frames[frame][joint];
            let Some((ankle, toes)) = goals[from].feet.map(|feet| feet[side]) else { continue };
            let turned = |joint: usize, rotation: Quat| {
                recorded(frame, joint).rotation * recorded(from, joint).rotation.inverse() * rotation
            };
            let moved = recorded(frame, leg.ankle).position - recorded(from, leg.ankle).position
                + shifts[frame]
                - shifts[from];
            let free =
                Transform { position: ankle.position + moved, rotation: turned(leg.ankle, ankle.rotation) };
            goals[frame].feet.iter_mut().for_each(|feet| feet[side] = (free, turned(leg.ball, toes)));
        }
    }
}

/// Lowers the hips where the captured legs cannot reach as far as their standard form did.
fn bring_within_reach(followed: &Followed, goals: &mut [Goal]) {
    let shortfall = |(frame, goal): (&Vec<Transform>, &Goal)| {
        let rooms =
            STANDARD.roles.legs.iter().zip(goal.feet.iter().flatten()).map(|(leg, (goal_ankle, _))| {
                let [hip, knee, ankle] = [leg.hip, leg.knee, leg.ankle].map(|joint| frame[joint].position);
                headroom(
                    hip + goal.shift,
                    goal_ankle.position,
                    0.999 * ((knee - hip).length() + (ankle - knee).length()),
                )
            });
        -rooms.fold(0.0, Real::at_most).at_least(-MOST_HIP_DROP)
    };
    let shortfalls: Vec<f32> = followed.frames.iter().zip(&*goals).map(shortfall).collect();
    let reach = (2.0 * HIP_EASING / followed.dt) as usize;
    let most_near = |at: usize| {
        shortfalls[at.saturating_sub(reach)..]
            .iter()
            .take(2 * reach + 1)
            .fold(0.0, |a: f32, &b| a.at_least(b))
    };
    let drops = smoothed(&(0..goals.len()).map(most_near).collect::<Vec<_>>(), HIP_EASING / followed.dt);
    goals.iter_mut().zip(drops).for_each(|(goal, drop)| goal.shift.y -= drop);
}
