//! The whole pose, as a pure function of the cast and one record.

use std::borrow::Borrow;

use bytemuck::Pod;

use super::batch::BLOCK;
use super::motion::Motion;
use super::record::Record;
use crate::anim::feet::Body;
use crate::anim::{ActionSet, Layers};
use crate::math::{Kernel, Lanes, Quat, Real, Transform, Vec3, WIDEST, Width, enter};
use crate::stage::{Member, Stage};

/// Fills `pose` with every joint relative to its parent, at the walker's size. The pelvis is in the world.
pub fn local_pose(set: &ActionSet, member: &Member, motion: &Motion, body: &Body, pose: &mut [Transform]) {
    blend(set, member.scale, motion, body, pose, &mut Vec::new());
}

/// Fills `pose` with every joint in the world.
pub fn world_pose(set: &ActionSet, member: &Member, motion: &Motion, body: &Body, pose: &mut [Transform]) {
    local_pose(set, member, motion, body, pose);
    set.rig.skeleton.to_world(pose);
}

/// Replaces `joints` with the [`world_pose`] of each of `records` in turn. It gives the same bits, in packs and on
/// every thread. `T` is laid out as a [`Transform`].
pub fn world_poses<T: Pod>(stage: &Stage, records: &[Record], width: Width, joints: &mut Vec<T>) {
    let mut starts = vec![0; records.len() + 1];
    for (index, record) in records.iter().enumerate() {
        // Most crowds have one set, and then no record has to be fetched for this.
        let set = if let [only] = &stage.sets[..] { only } else { stage.set(stage.member(record.id)) };
        starts[index + 1] = starts[index] + set.rig.skeleton.joints.len();
    }
    joints.resize(starts[records.len()], T::zeroed());
    width.run(Posing { stage, records, starts: &starts, joints: bytemuck::cast_slice_mut(joints) });
}

struct Posing<'a> {
    stage: &'a Stage,
    records: &'a [Record],
    /// Where each walker's joints begin, and then where the last one's end.
    starts: &'a [usize],
    joints: &'a mut [Transform],
}

impl Kernel for Posing<'_> {
    type Output = ();

    fn run<R: Real>(self) {
        let Self { stage, records, starts, joints } = self;
        if records.len() > BLOCK {
            let half = (records.len() / 2).next_multiple_of(WIDEST);
            let (first, second) = joints.split_at_mut(starts[half] - starts[0]);
            let first = Posing { stage, records: &records[..half], starts, joints: first };
            let second = Posing { stage, records: &records[half..], starts: &starts[half..], joints: second };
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
                alike.iter().skip(first + R::WIDTH).take(R::WIDTH).for_each(|next| next.record.prefetch());
                let pack = alike[first..].chunks_mut(R::WIDTH).next().unwrap_or_default();
                enter!(R, pose_pack(set, pack, &mut pose, &mut sums, &mut apart));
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
    pose: &mut [Transform<R>],
    sums: &mut Vec<Quat>,
    apart: &mut Vec<Transform>,
) {
    let scale = R::gather(pack, |walker| &walker.member.scale);
    blend(set, scale, &Record::motions(pack), &Record::bodies(pack), pose, sums);
    set.rig.skeleton.to_world(pose);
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
fn blend<R: Real>(
    set: &ActionSet,
    scale: R,
    motion: &Motion<R>,
    body: &Body<R>,
    pose: &mut [Transform<R>],
    sums: &mut Vec<Quat>,
) {
    let (rig, layers) = (&set.rig, Layers::of([set; WIDEST], &motion.layers));
    let joints = rig.skeleton.joints.len();
    sums.resize(R::WIDTH * joints, Quat::ZERO);
    for (lane, sum) in sums.chunks_exact_mut(joints).enumerate() {
        layers.sum(lane, |clip| &clip.upper, sum);
    }
    let sums = R::per_lane(|lane| &sums[lane * joints..][..joints]);
    for (index, (local, joint)) in pose.iter_mut().zip(&rig.skeleton.joints[..joints]).enumerate() {
        let rotation = Quat::<R>::fetch(|lane| &sums[lane][index]).normalized();
        *local = Transform { position: Vec3::splat(joint.offset) * scale, rotation };
    }
    let (waist, head) = (rig.roles.waist, rig.roles.head);
    pose[waist].rotation = motion.lean.waist() * pose[waist].rotation;
    pose[head].rotation = motion.lean.head() * pose[head].rotation;
    pose[0] = motion.root.at_height(R::zero()) * body.pelvis;
    rig.pose_legs(&body.legs, pose);
}
