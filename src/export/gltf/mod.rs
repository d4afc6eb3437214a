//! The crowd as one GLB: a node and a skin for each walker, and one animation for all.

mod document;
mod meshes;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use self::document::{Document, List, MAX_BYTES, Use};
use super::prototypes::Worn;
use super::spool::{Curves, SceneFormat, Spool};
use super::viewing::views;
use super::{cast, scenery, wardrobe};
use crate::error::{Error, Result};
use crate::math::Quat;

const FILE: &str = "crowd.glb";
/// The extension that a zoom needs.
const POINTER: &str = "KHR_animation_pointer";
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
    let binds = prototypes.puppets.iter().map(|puppet| meshes::inverse_binds(&mut file, puppet));
    let binds = binds.collect::<io::Result<_>>()?;
    let garments =
        prototypes.garments.iter().map(|garment| meshes::garment(&mut file, garment, spool.picture.level));
    let garments = garments.collect::<io::Result<_>>()?;
    meshes::materials(&mut file, prototypes)?;
    let (channels, samplers, clocks, meshes, extensions) = Default::default();
    let mut writer = Writer { spool, file, binds, garments, channels, samplers, clocks, meshes, extensions };
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    for (walker, track) in spool.tracks.iter().enumerate() {
        groups.entry(track.sampler.member.group).or_default().push(writer.walker(walker)?);
    }
    let camera = writer.camera()?;
    let Writer { mut file, channels, samplers, extensions, .. } = writer;
    let mut roots = Vec::new();
    for (group, walkers) in groups {
        roots.push(file.add("nodes", json!({ "name": stage.groups[group], "children": walkers })));
    }
    let first_texture = file.next("textures");
    scenery::textures(stage).iter().try_for_each(|texture| meshes::texture(&mut file, texture))?;
    for surface in scenery::surfaces(stage) {
        roots.push(meshes::surface(&mut file, &*surface, first_texture)?);
    }
    roots.push(camera);
    for extension in extensions {
        file.add("extensionsUsed", extension.into());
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

fn target(node: usize, path: &str) -> Value {
    json!({ "node": node, "path": path })
}

struct Writer<'a> {
    spool: &'a Spool,
    file: Document,
    /// The inverse binds of each puppet, and the primitives of each garment.
    binds: Vec<usize>,
    garments: Vec<Vec<Value>>,
    channels: List,
    samplers: List,
    /// The accessor of each list of frames.
    clocks: BTreeMap<(usize, usize), usize>,
    meshes: BTreeMap<&'a Worn, usize>,
    /// Those that it has used.
    extensions: Vec<&'static str>,
}

impl<'a> Writer<'a> {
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
                still = self.animate(target(first + joint, "rotation"), (clock, "LINEAR"), curve)?;
            }
            if let Some(rotation) = still.filter(|&rotation| rotation != Quat::IDENTITY.to_array()) {
                node["rotation"] = rotation.map(|part| part.clamp(-1.0, 1.0)).into();
            }
            if skeleton.children(joint).next().is_some() {
                node["children"] = skeleton.children(joint).map(|child| first + child).collect();
            }
            self.file.add("nodes", node);
        }
        let joints: Vec<usize> = (first..self.file.next("nodes")).collect();
        let skin =
            json!({ "name": name, "joints": joints, "inverseBindMatrices": self.binds[costume.puppet] });
        let (skin, mut children) = (self.file.add("skins", skin), vec![first]);
        // The meshes move with their walker, so that engines which cull by a node's place see them.
        for worn in &costume.worn {
            let garment = &spool.prototypes.garments[worn.garment];
            if self.garments[worn.garment].is_empty() {
                continue;
            }
            let part = if garment.is_body { "mesh" } else { &garment.name };
            let mut node = json!({ "name": format!("{name}_{part}"), "mesh": self.mesh(worn), "skin": skin });
            if garment.shifts.is_some() {
                node["weights"] = wardrobe::weights(&sampler.member).into();
            }
            children.push(self.file.add("nodes", node));
        }
        let (size, extras) = ([sampler.member.scale; 3], cast::entry(&spool.stage, &spool.shot, sampler));
        let place = path[0].to_array();
        let node = json!({ "name": name, "children": children, "translation": place, "scale": size, "extras": extras });
        let node = self.file.add("nodes", node);
        self.animate(
            target(node, "translation"),
            (clock, "LINEAR"),
            path.iter().map(|point| point.to_array()),
        )?;

        // glTF has no visibility, so a walker who is absent has no size.
        let mut sizes = vec![(0.0, if frames.start > 0 { [0.0; 3] } else { size })];
        sizes.extend((frames.start > 0).then_some((frames.start as f64 - 0.5, size)));
        sizes.extend((frames.end < spool.shot.frames()).then_some((frames.end as f64 - 0.5, [0.0; 3])));
        if sizes.len() > 1 {
            let clock = self.clock(sizes.iter().map(|&(frame, _)| frame).collect())?;
            self.animate(target(node, "scale"), (clock, "STEP"), sizes.iter().map(|&(_, size)| size))?;
        }
        Ok(node)
    }

    fn mesh(&mut self, worn: &'a Worn) -> usize {
        let prototypes = &self.spool.prototypes;
        *self.meshes.entry(worn).or_insert_with(|| {
            let (garment, mut primitives) = (&prototypes.garments[worn.garment], self.garments[worn.garment].clone());
            for (json, own) in primitives.iter_mut().zip(&garment.figure.levels[self.spool.picture.level as usize].primitives) {
                json["material"] = worn.finishes[&own.material].into();
            }
            let mut mesh = json!({ "name": garment.title(&prototypes.puppets[garment.puppet]), "primitives": primitives });
            if garment.shifts.is_some() {
                mesh["extras"] = json!({ "targetNames": wardrobe::BLEND_SHAPES });
            }
            self.file.add("meshes", mesh)
        })
    }

    /// Returns its node.
    fn camera(&mut self) -> io::Result<usize> {
        let views = views(&self.spool.stage, &self.spool.shot, self.spool.picture.size);
        let lens = json!({ "yfov": views[0].field_of_view, "aspectRatio": self.spool.picture.size.aspect(), "znear": 0.05, "zfar": 1e4 });
        let camera =
            self.file.add("cameras", json!({ "name": "camera", "type": "perspective", "perspective": lens }));
        let (position, rotation) = (views[0].position.to_array(), views[0].rotation.to_array());
        let node =
            json!({ "name": "camera", "camera": camera, "translation": position, "rotation": rotation });
        let node = self.file.add("nodes", node);
        if views.iter().any(|view| *view != views[0]) {
            let clock = (self.clock((0..views.len()).map(|frame| frame as f64).collect())?, "LINEAR");
            self.animate(
                target(node, "translation"),
                clock,
                views.iter().map(|view| view.position.to_array()),
            )?;
            self.animate(target(node, "rotation"), clock, views.iter().map(|view| view.rotation.to_array()))?;
            let pointer = json!({ POINTER: { "pointer": format!("/cameras/{camera}/perspective/yfov") } });
            let (zoom, angles) = (
                json!({ "path": "pointer", "extensions": pointer }),
                views.iter().map(|view| [view.field_of_view]),
            );
            if self.animate(zoom, clock, angles)?.is_none() {
                self.extensions.push(POINTER);
            }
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
        target: Value,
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
        self.channels.add(&json!({ "sampler": sampler, "target": target }));
        Ok(None)
    }
}
