//! The crowd as one GLB: a node and a skin for each walker, and one animation for all.

mod document;
mod meshes;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use self::document::{Document, List, MAX_BYTES, Use};
use self::meshes::Shared;
use super::spool::{Curves, SceneFormat, Spool};
use super::{cast, scenery};
use crate::error::{Error, Result};
use crate::math::Quat;

const FILE: &str = "crowd.glb";
/// Times are 32-bit floats, which tell frames well apart up to this one.
const LAST_FRAME: i64 = 1 << 20;

pub const GLTF: SceneFormat =
    SceneFormat { file: FILE, check, write: |spool| spool.folder.write(FILE, |out| write(spool, out)) };

fn check(spool: &Spool) -> Result<()> {
    let shot = &spool.shot;
    if shot.start_frame < 0 || shot.start_frame + shot.frames() as i64 > LAST_FRAME {
        return Err(Error::new(format!("glTF can time only frames 0..{LAST_FRAME}"))
            .mend("give another --start-frame, or use --format usd"));
    }
    // A joint's node, channel, sampler, accessor and view take about this much JSON.
    let walker = |walker| spool.bytes(walker) + 400 * spool.puppet(walker).rest.len();
    let ground = scenery::surfaces(&spool.stage).into_iter().map(|surface| 48 * surface.counts()[0]);
    let bytes: u64 = (0..spool.tracks.len()).map(walker).chain(ground).map(|bytes| bytes as u64).sum();
    if bytes > MAX_BYTES {
        return Err(Error::new(format!("this would take {:.1} GB, and a GLB holds 4.2", bytes as f64 / 1e9))
            .mend("export less with --only, --frames or --fps, or use --format usd"));
    }
    Ok(())
}

fn write(spool: &Spool, out: &mut dyn Write) -> io::Result<()> {
    let (stage, prototypes) = (&spool.stage, &spool.prototypes);
    let mut file = Document::new(spool.folder.scratch()?);
    let shared = prototypes.puppets.iter().map(|puppet| Shared::write(&mut file, puppet));
    let shared = shared.collect::<io::Result<Vec<_>>>()?;
    for finish in &prototypes.finishes {
        file.add("materials", shared[finish.puppet].material(&prototypes.puppets[finish.puppet], finish));
    }
    let (channels, samplers, clocks, meshes) = Default::default();
    let mut writer = Writer { spool, file, shared, channels, samplers, clocks, meshes };
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for (walker, track) in spool.tracks.iter().enumerate() {
        groups.entry(track.sampler.member.group).or_default().push(writer.walker(walker)?);
    }
    let Writer { mut file, channels, samplers, .. } = writer;
    let mut roots = Vec::new();
    for (group, walkers) in groups {
        roots.push(file.add("nodes", json!({ "name": stage.groups[group], "children": walkers })));
    }
    let first_texture = file.next("textures");
    scenery::textures(stage).iter().try_for_each(|texture| meshes::texture(&mut file, texture))?;
    for surface in scenery::surfaces(stage) {
        roots.push(meshes::surface(&mut file, &*surface, first_texture)?);
    }
    // Keys and vertices have 32 bits, so a far place is left to one node, whose numbers are text.
    if let Some(origin) = stage.exported_origin() {
        roots = vec![file.add("nodes", json!({ "name": "Crowd", "translation": origin, "children": roots }))];
    }
    let extras = cast::heading(stage, &spool.shot);
    file.add("scenes", json!({ "name": stage.name, "nodes": roots, "extras": extras }));
    let generator = concat!("Surefoot ", env!("CARGO_PKG_VERSION"));
    let asset = json!({ "version": "2.0", "generator": generator, "copyright": stage.credits() });
    let mut members = format!("\"asset\":{asset},\"scene\":0,");
    if channels.count > 0 {
        let (channels, samplers) = (channels.text, samplers.text);
        members +=
            &format!(r#""animations":[{{"name":"crowd","channels":[{channels}],"samplers":[{samplers}]}}],"#);
    }
    file.finish(&members, out)
}

struct Writer<'a> {
    spool: &'a Spool,
    file: Document,
    shared: Vec<Shared>,
    channels: List,
    samplers: List,
    /// The accessor of each list of frames.
    clocks: BTreeMap<(usize, usize), usize>,
    /// The mesh of each list of finishes.
    meshes: BTreeMap<&'a [usize], usize>,
}

impl Writer<'_> {
    /// Returns its node.
    fn walker(&mut self, walker: usize) -> io::Result<usize> {
        let spool = self.spool;
        let (sampler, costume) = (&spool.tracks[walker].sampler, &spool.prototypes.costumes[walker]);
        let (puppet, frames, name) = (spool.puppet(walker), &sampler.frames, cast::name(&sampler.member));
        let Curves { path, rotations } = spool.curves(walker)?;
        let clock = match self.clocks.get(&(frames.start, frames.end)) {
            Some(&clock) => clock,
            None => self.clock(frames.clone().map(|frame| frame as f64).collect())?,
        };
        self.clocks.insert((frames.start, frames.end), clock);

        let (first, skeleton) = (self.file.next("nodes"), &puppet.rig.skeleton);
        for (joint, own) in skeleton.joints.iter().enumerate() {
            let mut node = json!({ "name": own.name, "translation": puppet.offset(joint).to_array() });
            let mut still = Some(puppet.rest[joint].to_array());
            if let Ok(column) = puppet.moving.binary_search(&joint) {
                let curve = rotations[column..].iter().step_by(puppet.moving.len()).map(|own| own.to_array());
                still = self.animate((first + joint, "rotation"), (clock, "LINEAR"), curve)?;
            }
            if let Some(rotation) = still.filter(|&rotation| rotation != Quat::IDENTITY.to_array()) {
                node["rotation"] = rotation.map(|part| part.clamp(-1.0, 1.0)).into();
            }
            if skeleton.children(joint).next().is_some() {
                node["children"] = skeleton.children(joint).map(|child| first + child).collect();
            }
            self.file.add("nodes", node);
        }
        let shared = &self.shared[costume.puppet];
        let joints: Vec<usize> = (first..self.file.next("nodes")).collect();
        let skin = json!({ "name": name, "joints": joints, "inverseBindMatrices": shared.inverse_binds });
        let skin = self.file.add("skins", skin);
        let mesh = *self.meshes.entry(&costume.finishes).or_insert_with(|| {
            let mut primitives = shared.primitives.clone();
            primitives
                .iter_mut()
                .zip(&costume.finishes)
                .for_each(|(own, &finish)| own["material"] = finish.into());
            self.file.add("meshes", json!({ "name": puppet.figure.name, "primitives": primitives }))
        });
        // The mesh moves with its walker, so that engines which cull by the node's place see it.
        let body =
            self.file.add("nodes", json!({ "name": format!("{name}_mesh"), "mesh": mesh, "skin": skin }));
        let (size, extras) = ([sampler.member.scale; 3], cast::entry(&spool.stage, &spool.shot, sampler));
        let place = path[0].to_array();
        let node = json!({ "name": name, "children": [first, body], "translation": place, "scale": size, "extras": extras });
        let node = self.file.add("nodes", node);
        self.animate((node, "translation"), (clock, "LINEAR"), path.iter().map(|point| point.to_array()))?;

        // glTF has no visibility, so a walker who is absent has no size.
        let mut sizes = vec![(0.0, if frames.start > 0 { [0.0; 3] } else { size })];
        sizes.extend((frames.start > 0).then_some((frames.start as f64 - 0.5, size)));
        sizes.extend((frames.end < spool.shot.frames()).then_some((frames.end as f64 - 0.5, [0.0; 3])));
        if sizes.len() > 1 {
            let clock = self.clock(sizes.iter().map(|&(frame, _)| frame).collect())?;
            self.animate((node, "scale"), (clock, "STEP"), sizes.iter().map(|&(_, size)| size))?;
        }
        Ok(node)
    }

    /// An accessor of the times of some `frames`, which count from the shot's first.
    fn clock(&mut self, frames: Vec<f64>) -> io::Result<usize> {
        let shot = &self.spool.shot;
        let time = |frame: &f64| [((shot.start_frame as f64 + frame) / shot.fps) as f32];
        let ends = json!({ "min": frames.first().map(time), "max": frames.last().map(time) });
        self.file.numbers(frames.iter().map(time), Use::Other, ends)
    }

    /// Adds a channel. If its value never changes, returns that instead.
    fn animate<const N: usize>(
        &mut self,
        (node, path): (usize, &str),
        (clock, interpolation): (usize, &str),
        values: impl Iterator<Item = [f32; N]> + Clone,
    ) -> io::Result<Option<[f32; N]>> {
        let first = values.clone().next();
        if values.clone().all(|value| Some(value) == first) {
            return Ok(first);
        }
        let output = self.file.numbers(values, Use::Other, Value::Null)?;
        let sampler =
            self.samplers.add(&json!({ "input": clock, "output": output, "interpolation": interpolation }));
        self.channels.add(&json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
        Ok(None)
    }
}
