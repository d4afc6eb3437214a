//! One walker's prim, and its animation.

use std::io::{self, Write};

use serde_json::Value;

use super::characters::{mesh_prim, subsets};
use super::names::{ANIMATION, CHARACTERS, Names};
use super::text::{Number, array, push_rotations, quoted, tuple, typed};
use crate::bake::mannequin::Region;
use crate::export::prototypes::Worn;
use crate::export::sampler::Sampler;
use crate::export::shot::Shot;
use crate::export::spool::Spool;
use crate::export::{cast, wardrobe};
use crate::files::push_decimal;
use crate::math::from_srgb;
use crate::stage::{Member, Stage};

/// The scale of a walker who is not there. Skinning inverts it, so it cannot be zero.
const ABSENT: f32 = 1e-4;

pub fn write_prim(spool: &Spool, names: &Names, walker: usize, out: &mut dyn Write) -> io::Result<()> {
    let Spool { stage, shot, prototypes, tracks, .. } = spool;
    let (sampler @ Sampler { member, frames, .. }, costume) =
        (&tracks[walker].sampler, &prototypes.costumes[walker]);
    let (name, mut lines) = (cast::name(member), Vec::new());
    for (key, value) in cast::entry(stage, shot, sampler) {
        let flat =
            if let Value::Object(own) = value { own.into_iter().collect() } else { vec![(key, value)] };
        for (key, (kind, value)) in flat.iter().map(|(key, value)| (key, typed(value))) {
            lines.push(format!("custom {kind} userProperties:{key} = {value}"));
        }
    }
    lines.extend(primvars(stage, member).into_iter().chain(presence(shot, sampler)));
    let payload =
        format!("@./{ANIMATION}@</Crowd/Walkers/{}/{name}/Skeleton/Animation>", names.groups[member.group]);
    lines.extend(["over \"Skeleton\" {".into(), format!("    over \"Animation\" (payload = {payload}) {{")]);
    if spool.puppet(walker).has_blend_shapes() {
        // Blender reads only samples.
        let weights = array(wardrobe::weights(member).into_iter().map(Number));
        lines.push(format!(
            "        float[] blendShapeWeights.timeSamples = {{ {}: {weights} }}",
            shot.start_frame + frames.start as i64
        ));
    }
    lines.extend(["    }".into(), "}".into()]);
    lines.extend(costume.worn.iter().flat_map(|worn| colours(spool, names, worn)));

    let prims = costume
        .worn
        .iter()
        .flat_map(|worn| names.paints.get(worn).into_iter().chain([&names.garments[worn.garment]]));
    let references = array(prims.map(|prim| format!("@./{CHARACTERS}@</{prim}>")));
    writeln!(out, "            def SkelRoot \"{name}\" (references = {references})\n            {{")?;
    lines.iter().try_for_each(|line| writeln!(out, "                {line}"))?;
    writeln!(out, "            }}")
}

/// What a lighter's own materials can read. Its meshes inherit them.
fn primvars(stage: &Stage, member: &Member) -> Vec<String> {
    let colour = |name: &str, own: [u8; 3]| {
        format!("color3f primvars:{} = {}", name.to_lowercase(), tuple(own.map(from_srgb)))
    };
    let mut lines = vec![
        format!("int primvars:id = {}", member.id),
        format!("int primvars:party = {}", member.party),
        format!("string primvars:group = {}", quoted(stage.group(member))),
    ];
    match stage.figure(member) {
        Some(_) => lines.push(colour("tint", member.look.tint())),
        None => lines
            .extend(Region::ALL[..5].iter().map(|&own| colour(&format!("{own:?}"), member.look.colour(own)))),
    }
    lines
}

/// Its size, and when it is there.
fn presence(shot: &Shot, sampler: &Sampler) -> Vec<String> {
    let mut lines = Vec::new();
    lines.push("uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:scale\"]".into());
    let size = sampler.member.scale;
    lines.push(format!("float3 xformOp:scale = {}", tuple([size; 3])));
    if sampler.frames.len() < shot.frames() {
        let [first, end] =
            [sampler.frames.start, sampler.frames.end].map(|frame| shot.start_frame + frame as i64);
        let samples = format!("{}: \"invisible\", {first}: \"inherited\", {end}: \"invisible\"", first - 1);
        lines.push(format!("token visibility.timeSamples = {{ {samples} }}"));
        // Blender ignores changes of visibility. The size changes outside any shutter's time.
        let sizes = [(first, -1.0, ABSENT), (first, -0.75, size), (end, -0.25, size), (end, 0.0, ABSENT)];
        let samples = sizes.map(|(frame, by, size)| format!("{}: {}", frame as f64 + by, tuple([size; 3])));
        lines.push(format!("float3 xformOp:scale.timeSamples = {{ {} }}", samples.join(", ")));
    }
    lines
}

fn colours(Spool { prototypes, .. }: &Spool, names: &Names, worn: &Worn) -> Vec<String> {
    let garment = &prototypes.garments[worn.garment];
    let mut lines = vec![format!("over \"{}\" {{", mesh_prim(garment))];
    if !names.paints.contains_key(worn) {
        let colour =
            |material| worn.finishes.get(&material).map_or([0.0; 4], |&own| prototypes.finishes[own].colour);
        let colours = (0..garment.figure.materials.len()).map(colour).map(|[colour @ .., _]| tuple(colour));
        lines.push(format!("    color3f[] primvars:displayColor = {}", array(colours)));
    }
    for (subset, material) in subsets(garment) {
        let material = &names.materials[worn.finishes[&material]];
        lines.push(format!("    over \"{subset}\" {{ rel material:binding = <{material}>; }}"));
    }
    lines.into_iter().chain(["}".into()]).collect()
}

pub fn write_path(spool: &Spool, walker: usize, out: &mut Vec<u8>) -> io::Result<()> {
    let (name, frames) = timed(spool, walker);
    writeln!(out, "over \"{name}\" {{\ndouble3 xformOp:translate.timeSamples = {{")?;
    for (frame, at) in frames.zip(spool.curves(walker)?.path) {
        write!(out, "{frame}:")?;
        for (&before, metres) in b"(,,".iter().zip(at.to_array()) {
            out.push(before);
            push_decimal::<5>(out, metres.into());
        }
        out.extend(b"),\n");
    }
    writeln!(out, "}}\n}}")
}

pub fn write_rotations(spool: &Spool, walker: usize, text: &mut Vec<u8>) -> io::Result<()> {
    text.reserve(2 * spool.bytes(walker));
    let (name, frames) = timed(spool, walker);
    writeln!(
        text,
        "over \"{name}\" {{\nover \"Skeleton\" {{\nover \"Animation\" {{\nquatf[] rotations.timeSamples = {{"
    )?;
    for (frame, pose) in frames.zip(spool.curves(walker)?.rotations.chunks(spool.puppet(walker).moving.len()))
    {
        write!(text, "{frame}:")?;
        push_rotations(text, pose);
        text.extend(b",\n");
    }
    text.extend(b"}\n}\n}\n}\n");
    Ok(())
}

/// Its name, and the numbers of its frames.
fn timed(spool: &Spool, walker: usize) -> (String, std::ops::RangeFrom<i64>) {
    let Sampler { member, frames, .. } = &spool.tracks[walker].sampler;
    (cast::name(member), spool.shot.start_frame + frames.start as i64..)
}
