//! The whole pose, as a pure function of the cast and one record.

use std::borrow::Borrow;

use bytemuck::Pod;

use super::batch::BLOCK;
use super::bearing::{Adjustment, Overlay, adjusted_joints};
use super::record::Record;
use crate::anim::{ActionSet, Layers};
use crate::math::{Kernel, Lanes, Mask, Quat, Real, Transform, Vec3, WIDEST, Width, enter, prefetch};
use crate::stage::{Manner, Member, Stage};

/// Fills `pose` with every joint in the world.
pub fn world_pose(set: &ActionSet, member: &Member, record: &Record, pose: &mut [Transform]) {
    blend(set, &[Walker { member, record, joints: &mut [] }], pose, &mut Vec::new());
    set.rig.skeleton.to_world(pose);
}

/// Replaces `joints` with the [`world_pose`] of each of `records` in turn. It gives the same bits, in packs and on
/// every thread. `T` is laid out as a [`Transform`].
pub fn world_poses<T: Pod>(stage: &Stage, records: &[Record], width: Width, joints: &mut Vec<T>) {
    poses(stage, records, true, width, joints);
}

/// The same with every joint relative to its parent, at the walker's size. The pelvis is in the world.
pub fn local_poses(stage: &Stage, records: &[Record], joints: &mut Vec<Transform>) {
    poses(stage, records, false, Width::Widest, joints);
}

fn poses<T: Pod>(stage: &Stage, records: &[Record], in_world: bool, width: Width, joints: &mut Vec<T>) {
    let mut starts = vec![0; records.len() + 1];
    for (index, record) in records.iter().enumerate() {
        // Most crowds have one set, and then no record has to be fetched for this.
        let set = if let [only] = &stage.sets[..] { only } else { stage.set(stage.member(record.id)) };
        starts[index + 1] = starts[index] + set.rig.skeleton.joints.len();
    }
    joints.resize(starts[records.len()], T::zeroed());
    width.run(Posing { stage, records, in_world, starts: &starts, joints: bytemuck::cast_slice_mut(joints) });
}

struct Posing<'a> {
    stage: &'a Stage,
    records: &'a [Record],
    in_world: bool,
    /// Where each walker's joints begin, and then where the last one's end.
    starts: &'a [usize],
    joints: &'a mut [Transform],
}

impl Kernel for Posing<'_> {
    type Output = ();

    fn run<R: Real>(self) {
        let Self { stage, records, in_world, starts, joints } = self;
        if records.len() > BLOCK {
            let half = (records.len() / 2).next_multiple_of(WIDEST);
            let (first, second) = joints.split_at_mut(starts[half] - starts[0]);
            let first = Posing { stage, records: &records[..half], in_world, starts, joints: first };
            let second = Posing {
                stage,
                records: &records[half..],
                in_world,
                starts: &starts[half..],
                joints: second,
            };
            rayon::join(|| first.run::<R>(), || second.run::<R>());
            return;
        }
        // A pack shares a skeleton, so the walkers are taken set by set.
        let mut walkers = Vec::with_capacity(records.len());
        let mut rest = joints;
        for (record, span) in records.iter().zip(starts.windows(2)) {
            let own = rest.split_off_mut(..span[1] - span[0]).expect("`starts` spans `joints`");
            walkers.push(Walker { member: stage.member(record.id), record, joints: own });
        }
        walkers.sort_by_key(|walker| walker.member.set);
        let (mut pose, mut sums, mut apart) = (Vec::new(), Vec::new(), Vec::new());
        for alike in walkers.chunk_by_mut(|one, next| one.member.set == next.member.set) {
            let set = stage.set(alike[0].member);
            pose.resize(set.rig.skeleton.joints.len(), Transform::<R>::zero());
            for first in (0..alike.len()).step_by(R::WIDTH) {
                alike.iter().skip(first + R::WIDTH).take(R::WIDTH).for_each(|next| {
                    prefetch(&next.record.id);
                    next.record.prefetch(0);
                });
                let pack = alike[first..].chunks_mut(R::WIDTH).next().unwrap_or_default();
                enter!(R, pose_pack(set, pack, in_world, &mut pose, &mut sums, &mut apart));
            }
        }
    }
}

struct Walker<'a> {
    member: &'a Member,
    record: &'a Record,
    joints: &'a mut [Transform],
}

#[inline(always)]
fn pose_pack<R: Real>(
    set: &ActionSet,
    pack: &mut [Walker],
    in_world: bool,
    pose: &mut [Transform<R>],
    sums: &mut Vec<Quat>,
    apart: &mut Vec<Transform>,
) {
    blend(set, pack, pose, sums);
    if in_world {
        set.rig.skeleton.to_world(pose);
    }
    // Memory that is not in the cache takes one run of writes much better than eight at a time.
    let joints = pose.len();
    apart.resize(R::WIDTH * joints, Transform::zero());
    for (joint, posed) in pose.iter().enumerate() {
        posed.scatter(apart.chunks_exact_mut(joints).map(|own| &mut own[joint]));
    }
    for (walker, own) in pack.iter_mut().zip(apart.chunks_exact(joints)) {
        walker.joints.copy_from_slice(own);
    }
}

impl Borrow<Record> for Walker<'_> {
    fn borrow(&self) -> &Record {
        self.record
    }
}

/// `sums` is room to work in.
#[inline(always)]
fn blend<R: Real>(set: &ActionSet, pack: &[Walker], pose: &mut [Transform<R>], sums: &mut Vec<Quat>) {
    let (scale, motion) = (R::gather(pack, |walker| &walker.member.scale), Record::motions::<R>(pack));
    let (rig, layers) = (&set.rig, Layers::of([set; WIDEST], &motion.layers));
    let joints = rig.skeleton.joints.len();
    sums.resize(R::WIDTH * joints, Quat::ZERO);
    for (lane, sum) in sums.chunks_exact_mut(joints).enumerate() {
        layers.sum::<R, _>(lane, |clip| &clip.upper, sum);
    }
    let sums = R::per_lane(|lane| &sums[lane * joints..][..joints]);
    for (index, (local, joint)) in pose.iter_mut().zip(&rig.skeleton.joints[..joints]).enumerate() {
        let rotation = Quat::<R>::fetch(|lane| &sums[lane][index]).normalized();
        *local = Transform { position: Vec3::splat(joint.offset) * scale, rotation };
    }
    let manner = Manner::<R>::gather(pack, |walker| &walker.member.manner);
    let Adjustment { gains, turns } =
        Adjustment::new(&set.carriage, &manner, &motion.lean, &Record::bearings(pack));
    for (arm, gain) in rig.roles.arms.iter().zip(gains) {
        for joint in [arm.shoulder, arm.elbow] {
            pose[joint].rotation =
                amplified(pose[joint].rotation, Quat::splat(set.carriage.rotations[joint]), gain);
        }
    }
    // An overlay takes the arms as they are, manner and all, but leaves the spine its lean and its gaze.
    let (joints, (spine, arms)) = (adjusted_joints(rig), (0..4, 4..8));
    for at in arms {
        pose[joints[at]].rotation = turns[at] * pose[joints[at]].rotation;
    }
    lay_over(set, pack, pose);
    for at in spine {
        pose[joints[at]].rotation = turns[at] * pose[joints[at]].rotation;
    }
    let body = Record::bodies::<R>(pack);
    pose[0] = motion.root.at_height(R::zero()) * body.pelvis;
    rig.pose_legs(&body.legs, pose);
}

#[inline(always)]
fn lay_over<R: Real>(set: &ActionSet, pack: &[Walker], pose: &mut [Transform<R>]) {
    let overlays = R::per_lane(|lane| pack[lane.min(pack.len() - 1)].record.overlay());
    if overlays.iter().all(Option::is_none) {
        return;
    }
    let overlays = overlays.map(Option::unwrap_or_default);
    let keys = overlays.map(|Overlay { clip, time, .. }| {
        let (key, share) = set.clips[clip].locate(time);
        (set.clips[clip].upper_at(key), set.clips[clip].upper_at(key + 1), share)
    });
    let share = R::from_fn(|lane| keys[lane].2);
    for (joint, (local, part)) in pose.iter_mut().zip(&set.carriage.parts).enumerate() {
        let weight = R::from_fn(|lane| part.map_or(0.0, |part| overlays[lane].weights[part as usize]));
        let played = Quat::<R>::fetch(|lane| &keys[lane].0[joint])
            .mix(Quat::fetch(|lane| &keys[lane].1[joint]), share);
        local.rotation = weight.equals(0.0).pick(local.rotation, local.rotation.mix(played, weight));
    }
}

/// A `rotation` that is `gain` times as far from a `middle`.
#[inline(always)]
fn amplified<R: Real>(rotation: Quat<R>, middle: Quat<R>, gain: R) -> Quat<R> {
    rotation.mix(middle, -gain + 1.0)
}
