//! The animations of a glTF or GLB file, sampled: as captures, or as the move of a camera.

use gltf::json::Animation;
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked::Valid;

use super::capture::{Capture, Recording, check_size};
use super::gltf::{Affine, Armature, Items, Model, damaged};
use crate::anim::MAX_JOINTS;
use crate::error::{Error, Result};
use crate::math::series::quantile;
use crate::math::{Quat, Real, Transform, Vec3, hermite};

/// Keys that come at one of these rates are samples. Any others were set by hand, and are sampled at the next.
const SAMPLED_FPS: std::ops::RangeInclusive<f32> = 12.0..=241.0;
const DEFAULT_FPS: f32 = 30.0;

pub fn read_animations(model: &Model) -> Result<Vec<Recording>> {
    if model.root.animations.is_empty() {
        return Err(Error::new("it has no animations")
            .mend("export it with its animations, or use it as a character: --character"));
    }
    let (pieces, pose) = model.body()?;
    let (armature, _) = Armature::find(model, &pieces, &pose)?;
    // The joints, and all that they hang from in the file.
    let mut is_needed = vec![false; model.nodes.len()];
    armature.nodes.iter().for_each(|&node| is_needed[node] = true);
    for (index, node) in model.nodes.iter().enumerate().rev() {
        node.parent.into_iter().for_each(|parent| is_needed[parent] |= is_needed[index]);
    }
    let nodes: Vec<usize> = (0..model.nodes.len()).filter(|&node| is_needed[node]).collect();
    let (mut recordings, mut frames, places) = (Vec::new(), 0, model.places());
    for (index, animation) in model.root.animations.iter().enumerate() {
        let slot = |node: usize| nodes.binary_search(&(*places.get(node)?)?).ok();
        let curves = curves(model, animation, slot, nodes.len())?;
        let Some((start, frame_time, count)) = timing(&curves) else { continue };
        frames = count.saturating_add(frames);
        check_size(frames, nodes.len())?;
        let (mut poses, mut world) = (Vec::new(), vec![Affine::IDENTITY; model.nodes.len()]);
        for frame in 0..count {
            for (&node, curves) in nodes.iter().zip(&curves) {
                let above = model.nodes[node].parent.map_or(Affine::IDENTITY, |parent| world[parent]);
                world[node] = above * local(model, node, curves, start + frame as f32 * frame_time);
            }
            let rigid: Vec<Transform> = armature.nodes.iter().map(|&node| world[node].rigid()).collect();
            let joints = armature.skeleton.joints.iter().zip(&rigid);
            poses.extend(
                joints.map(|(joint, &own)| joint.parent.map_or(own, |parent| relative(own, rigid[parent]))),
            );
        }
        if !poses.iter().all(|joint| joint.position.length() < 1e9 && joint.rotation.w.is_finite()) {
            return Err(damaged(format!("animation {index} holds a number that is not finite")));
        }
        let capture = Capture { skeleton: armature.skeleton.clone(), frame_time, poses };
        let name = animation.name.clone().unwrap_or_else(|| format!("animation_{index}"));
        recordings.push(Recording { animation: Some(name), capture, warnings: Vec::new() });
    }
    if recordings.is_empty() {
        Err(Error::new("none of its animations moves its skeleton"))
    } else {
        Ok(recordings)
    }
}

/// A camera at one moment. It looks along its own -Z.
#[derive(Clone, Copy, Debug)]
pub struct CameraKey {
    pub time: f32,
    pub eye: Transform,
    /// Radians from the top of its picture to the bottom, and that picture's width over its height.
    pub field_of_view: f32,
    pub aspect: Option<f32>,
}

/// The perspective camera whose node or lens has this `name`, or else the first, with all the animations that move it.
pub fn read_camera(model: &Model, name: Option<&str>) -> Result<Vec<CameraKey>> {
    const MOST_KEYS: usize = 40_000;
    let lens_of = |node: usize| {
        let camera = model.root.get(model.node(&model.nodes[node]).camera?)?;
        Some((node, camera.perspective.as_ref()?, [&model.node(&model.nodes[node]).name, &camera.name]))
    };
    let cameras = (0..model.nodes.len()).filter_map(lens_of);
    let is_named =
        |names: &[&Option<String>; 2]| name.is_none() || names.iter().any(|own| own.as_deref() == name);
    let (node, lens, _) = cameras.clone().find(|(.., names)| is_named(names)).ok_or_else(|| match name {
        Some(name) => Error::unknown("camera", name, cameras.flat_map(|(.., names)| names[0].as_deref())),
        None => Error::new("it has no perspective camera").mend("export it with its cameras"),
    })?;
    let (places, lineage) =
        (model.places(), std::iter::successors(Some(node), |&node| model.nodes[node].parent));
    let lineage: Vec<usize> = lineage.collect();
    let mut all: Vec<Curves> = lineage.iter().map(|_| Curves::default()).collect();
    for animation in &model.root.animations {
        let slot = |node: usize| lineage.iter().position(|&own| places.get(node) == Some(&Some(own)));
        let found = curves(model, animation, slot, lineage.len())?.into_iter().flatten();
        all.iter_mut().flatten().zip(found).for_each(|(curve, new)| *curve = curve.take().or(new));
    }
    let (start, frame_time, count) = timing(&all).unwrap_or((0.0, 0.0, 1));
    if count > MOST_KEYS || lineage.len() > MAX_JOINTS {
        return Err(Error::new(format!("its camera has over {MOST_KEYS} frames or {MAX_JOINTS} parents")));
    }
    let key = |frame: usize| {
        let time = start + frame as f32 * frame_time;
        let locals = lineage.iter().zip(&all).map(|(&node, curves)| local(model, node, curves, time));
        let eye = locals.fold(Affine::IDENTITY, |below, above| above * below).rigid();
        let is_sound =
            eye.position.length() < 1e7 && eye.rotation.w.is_finite() && time.magnitude() < 86_400.0;
        let is_lens = (0.002..3.1).contains(&lens.yfov)
            && lens.aspect_ratio.is_none_or(|own| (0.01..100.0).contains(&own));
        let key = CameraKey { time, eye, field_of_view: lens.yfov, aspect: lens.aspect_ratio };
        (is_sound && is_lens).then_some(key).ok_or_else(|| damaged("a number of its camera is out of range"))
    };
    (0..count).map(key).collect()
}

/// The difference comes first, since it keeps its precision far from the origin.
fn relative(own: Transform, parent: Transform) -> Transform {
    let back = parent.rotation.inverse();
    Transform {
        position: back * (own.position - parent.position),
        rotation: (back * own.rotation).normalized(),
    }
}

struct Curve<'a> {
    /// At least one.
    times: Items<'a>,
    values: Items<'a>,
    interpolation: Interpolation,
}

/// A node's translation, rotation and scale.
type Curves<'a> = [Option<Curve<'a>>; 3];

/// `slot` tells which of the `count` nodes of interest a node of the file is.
fn curves<'a>(
    model: &'a Model,
    animation: &Animation,
    slot: impl Fn(usize) -> Option<usize>,
    count: usize,
) -> Result<Vec<Curves<'a>>> {
    let mut all: Vec<Curves> = std::iter::repeat_with(Default::default).take(count).collect();
    for channel in &animation.channels {
        let (part, width) = match channel.target.path {
            Valid(Property::Translation) => (0, 3),
            Valid(Property::Rotation) => (1, 4),
            Valid(Property::Scale) => (2, 3),
            _ => continue,
        };
        let Some(slot) = slot(channel.target.node.value()) else { continue };
        let sampler = animation.samplers.get(channel.sampler.value());
        let sampler =
            sampler.ok_or_else(|| damaged(format!("an animation has no sampler {}", channel.sampler)))?;
        let (times, values) = (model.items(sampler.input, 1)?, model.items(sampler.output, width)?);
        let interpolation =
            if let Valid(known) = sampler.interpolation { known } else { Interpolation::Linear };
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        if times.count == 0 || values.count < per_key * times.count {
            return Err(damaged("an animation has fewer values than keys"));
        }
        all[slot][part] = Some(Curve { times, values, interpolation });
    }
    Ok(all)
}

/// The first key's time, the seconds between frames, and the number of frames.
fn timing(all: &[Curves]) -> Option<(f32, f32, usize)> {
    let curves = || all.iter().flatten().flatten();
    let densest = curves().max_by_key(|curve| curve.times.count)?;
    // A channel that never changes is often one key at time 0, wherever the others begin.
    let keyed = || curves().filter(|curve| curve.times.count > 1 || densest.times.count == 1);
    let start = keyed().map(|curve| curve.time(0)).fold(f32::MAX, Real::at_most);
    let seconds = curves().map(|curve| curve.time(curve.times.count - 1)).fold(start, Real::at_least) - start;
    let usual = quantile((1..densest.times.count).map(|key| densest.time(key) - densest.time(key - 1)), 0.5);
    let fps = Some(1.0 / usual).filter(|fps| SAMPLED_FPS.contains(fps)).unwrap_or(DEFAULT_FPS);
    let intervals = (seconds * fps + 0.5) as usize;
    Some((
        start,
        if intervals > 0 { seconds / intervals as f32 } else { 1.0 / fps },
        intervals.saturating_add(1),
    ))
}

fn local(model: &Model, node: usize, [translation, rotation, scale]: &Curves, time: f32) -> Affine {
    let node = model.node(&model.nodes[node]);
    if [translation, rotation, scale].iter().all(|curve| curve.is_none()) {
        return Affine::of(node);
    }
    Affine::new(
        Vec3::from_array(
            translation.as_ref().map_or(node.translation.unwrap_or_default(), |own| own.at(time)),
        ),
        Quat::from_array(rotation.as_ref().map_or(node.rotation.unwrap_or_default().0, |own| own.at(time))),
        scale.as_ref().map_or(node.scale.unwrap_or([1.0; 3]), |own| own.at(time)),
    )
}

impl Curve<'_> {
    fn time(&self, key: usize) -> f32 {
        self.times.get::<1>(key)[0]
    }

    /// Four numbers are a rotation.
    fn at<const N: usize>(&self, time: f32) -> [f32; N] {
        let (mut key, mut next) = (0, self.times.count - 1);
        while next - key > 1 {
            let middle = key.midpoint(next);
            if self.time(middle) <= time { key = middle } else { next = middle }
        }
        let seconds = self.time(next) - self.time(key);
        let share = ((time - self.time(key)) / seconds.at_least(1e-9)).within(0.0, 1.0);
        let value = |item: usize| self.values.get::<N>(item);
        match self.interpolation {
            Interpolation::Step => value(if share > 0.999 { next } else { key }),
            Interpolation::CubicSpline => {
                let [from, leaving, arriving, to] =
                    [3 * key + 1, 3 * key + 2, 3 * next, 3 * next + 1].map(value);
                std::array::from_fn(|part| {
                    hermite(from[part], leaving[part] * seconds, share)
                        + hermite(to[part], -arriving[part] * seconds, 1.0 - share)
                })
            }
            Interpolation::Linear if N == 4 => {
                let [from, to] = [key, next].map(|key| Quat::from_array(self.values.get(key)).normalized());
                let turned =
                    from * Quat::from_rotation_vector((from.inverse() * to).to_rotation_vector() * share);
                std::array::from_fn(|part| turned.to_array()[part])
            }
            Interpolation::Linear => {
                std::array::from_fn(|part| value(key)[part].mix(value(next)[part], share))
            }
        }
    }
}
