//! The crowd as UsdSkel: a root layer with a prim for each walker, over layers of animation, materials and ground.

mod characters;
mod materials;
mod text;

use std::collections::BTreeMap;
use std::io::{self, Write};

use self::characters::{subset, write_puppet};
use self::materials::{SET, product, texture_file, write_look, write_material, write_paint};
use self::text::{Identifiers, array, quoted, tuple, typed};
use super::prototypes::{Costume, Finish};
use super::spool::{Curves, SceneFormat, Spool};
use super::{cast, scenery};
use crate::error::Result;
use crate::import::gltf::bounds;

const ROOT: &str = "crowd.usda";
const CHARACTERS: &str = "crowd.characters.usda";
const ANIMATION: &str = "crowd.animation.usda";
const LOOKS: &str = "crowd.looks.usda";
const TERRAIN: &str = "crowd.terrain.usda";
pub const LAYERS: [&str; 5] = [ROOT, CHARACTERS, ANIMATION, LOOKS, TERRAIN];
/// The scale of a walker who is not there. Skinning inverts it, so it cannot be zero.
const ABSENT: f32 = 1e-4;

pub const USD: SceneFormat = SceneFormat { file: ROOT, check, write };

/// Each texture's name, and its file.
fn textures(spool: &Spool) -> impl Iterator<Item = (String, &[u8])> {
    let set = scenery::textures(&spool.stage).iter().enumerate();
    let set = set.map(|(number, texture)| (texture_file(SET, number, texture.format()), &texture.file[..]));
    spool
        .prototypes
        .puppets
        .iter()
        .enumerate()
        .flat_map(|(index, puppet)| {
            let textures = puppet.figure.textures.iter().enumerate();
            textures.map(move |(number, texture)| {
                (texture_file(index, number, texture.format()), &texture.file[..])
            })
        })
        .chain(set)
}

fn check(spool: &Spool) -> Result<()> {
    spool.folder.target.check(textures(spool).map(|(name, _)| name))
}

fn write(spool: &Spool) -> Result<()> {
    let (layers, folder) = (Layers::new(spool), &spool.folder);
    textures(spool).try_for_each(|(name, file)| folder.write(&name, |out| out.write_all(file)))?;
    folder.write(ROOT, |out| layers.root(out))?;
    folder.write(CHARACTERS, |out| layers.characters(out))?;
    folder.write(ANIMATION, |out| layers.animation(out))?;
    folder.write(LOOKS, |out| layers.looks(out))?;
    folder.write(TERRAIN, |out| layers.terrain(out))
}

struct Layers<'a> {
    spool: &'a Spool,
    /// The prim of each of the scene's groups and of each puppet, and the path of each finish.
    groups: Vec<String>,
    puppets: Vec<String>,
    finishes: Vec<String>,
    /// The prim with the vertex colours of each costume that has any.
    paints: BTreeMap<&'a Costume, String>,
}

impl<'a> Layers<'a> {
    fn new(spool: &'a Spool) -> Self {
        let ([mut groups, mut puppets, mut looks], prototypes) =
            (<[Identifiers; 3]>::default(), &spool.prototypes);
        let finish = |(index, finish): (usize, &Finish)| {
            let name = &prototypes.puppets[finish.puppet].figure.materials[finish.material].name;
            format!("/Crowd/Looks/{}", looks.of(&format!("{name}_{index}")))
        };
        let prims: Vec<_> = prototypes.puppets.iter().map(|puppet| puppets.of(&puppet.figure.name)).collect();
        let mut paints: BTreeMap<_, _> =
            prototypes.costumes.iter().map(|costume| (costume, String::new())).collect();
        paints.retain(|costume, _| prototypes.puppets[costume.puppet].has_vertex_colours());
        for (index, (costume, prim)) in paints.iter_mut().enumerate() {
            *prim = puppets.of(&format!("{}_paint_{index}", prims[costume.puppet]));
        }
        Self {
            spool,
            paints,
            groups: spool.stage.groups.iter().map(|group| groups.of(group)).collect(),
            puppets: prims,
            finishes: prototypes.finishes.iter().enumerate().map(finish).collect(),
        }
    }

    /// Every layer states the rate, or USD would rescale its times.
    fn begin(&self, more: &str, out: &mut dyn Write) -> io::Result<()> {
        let (shot, fps) = (&self.spool.shot, self.spool.shot.fps);
        let (first, last) = (shot.start_frame, shot.start_frame + shot.frames() as i64 - 1);
        writeln!(out, "#usda 1.0\n(\n{more}    upAxis = \"Y\"\n    metersPerUnit = 1")?;
        writeln!(out, "    timeCodesPerSecond = {fps}\n    framesPerSecond = {fps}")?;
        writeln!(out, "    startTimeCode = {first}\n    endTimeCode = {last}\n)")
    }

    /// Has `write` fill in each walker, within the prim of its group.
    fn each_walker(
        &self,
        specifier: &str,
        out: &mut dyn Write,
        write: impl Fn(usize, &mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let group = |&walker: &usize| self.spool.tracks[walker].sampler.member.group;
        let walkers: Vec<usize> = (0..self.spool.tracks.len()).collect();
        writeln!(out, "    {specifier} \"Walkers\" (kind = \"group\")\n    {{")?;
        for walkers in walkers.chunk_by(|one, next| group(one) == group(next)) {
            let group = group(&walkers[0]);
            let (prim, name) = (&self.groups[group], quoted(&self.spool.stage.groups[group]));
            writeln!(
                out,
                "        {specifier} \"{prim}\" (kind = \"group\"; displayName = {name})\n        {{"
            )?;
            walkers.iter().try_for_each(|&walker| write(walker, out))?;
            writeln!(out, "        }}")?;
        }
        writeln!(out, "    }}\n}}")
    }

    fn root(&self, out: &mut dyn Write) -> io::Result<()> {
        let Spool { stage, shot, .. } = self.spool;
        let mut more = format!(
            "    defaultPrim = \"Crowd\"\n    subLayers = [@./{ANIMATION}@, @./{LOOKS}@, @./{TERRAIN}@]\n"
        );
        more += "    customLayerData = {\n";
        for (key, value) in cast::heading(stage, shot) {
            let (kind, value) = typed(&value);
            more += &format!("        {kind} {key} = {value}\n");
        }
        self.begin(&(more + "    }\n"), out)?;
        writeln!(out, "\ndef Xform \"Crowd\" (kind = \"assembly\")\n{{")?;
        if let Some([x, y, z]) = stage.exported_origin() {
            writeln!(out, "    double3 xformOp:translate = ({x},{y},{z})")?;
            writeln!(out, "    uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
        }
        self.each_walker("def Xform", out, |walker, out| self.walker(walker, out))
    }

    fn walker(&self, walker: usize, out: &mut dyn Write) -> io::Result<()> {
        let Spool { stage, shot, prototypes, tracks, .. } = self.spool;
        let (sampler, costume) = (&tracks[walker].sampler, &prototypes.costumes[walker]);
        let (name, puppet) = (cast::name(&sampler.member), &self.puppets[costume.puppet]);
        let mut lines = Vec::new();
        for (key, value) in cast::entry(stage, shot, sampler) {
            let flat = value
                .as_object()
                .map_or_else(|| vec![(key, value.clone())], |own| own.clone().into_iter().collect());
            for (key, (kind, value)) in flat.iter().map(|(key, value)| (key, typed(value))) {
                lines.push(format!("custom {kind} userProperties:{key} = {value}"));
            }
        }
        lines.push("uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:scale\"]".into());
        let size = sampler.member.scale;
        lines.push(format!("float3 xformOp:scale = {}", tuple([size; 3])));
        if sampler.frames.len() < shot.frames() {
            let [first, end] =
                [sampler.frames.start, sampler.frames.end].map(|frame| shot.start_frame + frame as i64);
            let samples =
                format!("{}: \"invisible\", {first}: \"inherited\", {end}: \"invisible\"", first - 1);
            lines.push(format!("token visibility.timeSamples = {{ {samples} }}"));
            // Blender ignores changes of visibility. The size changes outside any shutter's time.
            let sizes = [(first, -1.0, ABSENT), (first, -0.75, size), (end, -0.25, size), (end, 0.0, ABSENT)];
            let samples =
                sizes.map(|(frame, by, size)| format!("{}: {}", frame as f64 + by, tuple([size; 3])));
            lines.push(format!("float3 xformOp:scale.timeSamples = {{ {} }}", samples.join(", ")));
        }
        let paint = self.paints.get(costume).map(|prim| format!(" (references = @./{CHARACTERS}@</{prim}>)"));
        lines.push(format!("over \"Mesh\"{}\n                {{", paint.unwrap_or_default()));
        for (primitive, &finish) in costume.finishes.iter().enumerate() {
            let (subset, material) = (subset(primitive), &self.finishes[finish]);
            lines.push(format!("    over \"{subset}\" {{ rel material:binding = <{material}>; }}"));
        }
        writeln!(
            out,
            "            def SkelRoot \"{name}\" (references = @./{CHARACTERS}@</{puppet}>)\n            {{"
        )?;
        lines.iter().try_for_each(|line| writeln!(out, "                {line}"))?;
        writeln!(out, "                }}\n            }}")
    }

    fn characters(&self, out: &mut dyn Write) -> io::Result<()> {
        self.begin("", out)?;
        let prototypes = &self.spool.prototypes;
        for (puppet, prim) in prototypes.puppets.iter().zip(&self.puppets) {
            write_puppet(puppet, prim, out)?;
        }
        self.paints.iter().try_for_each(|(costume, prim)| write_paint(prototypes, costume, prim, out))
    }

    fn animation(&self, out: &mut dyn Write) -> io::Result<()> {
        self.begin("", out)?;
        writeln!(out, "\nover \"Crowd\"\n{{")?;
        self.each_walker("over", out, |walker, out| {
            let (sampler, joints) =
                (&self.spool.tracks[walker].sampler, self.spool.puppet(walker).moving.len());
            let Curves { path, rotations } = self.spool.curves(walker)?;
            let frames = || self.spool.shot.start_frame + sampler.frames.start as i64..;
            writeln!(
                out,
                "over \"{}\" {{\ndouble3 xformOp:translate.timeSamples = {{",
                cast::name(&sampler.member)
            )?;
            frames()
                .zip(path)
                .try_for_each(|(frame, at)| writeln!(out, "{frame}:{},", tuple(at.to_array())))?;
            writeln!(
                out,
                "}}\nover \"Skeleton\" {{\nover \"Animation\" {{\nquatf[] rotations.timeSamples = {{"
            )?;
            for (frame, pose) in frames().zip(rotations.chunks(joints)) {
                writeln!(
                    out,
                    "{frame}:{},",
                    array(pose.iter().map(|own| tuple([own.w, own.x, own.y, own.z])))
                )?;
            }
            writeln!(out, "}}\n}}\n}}\n}}")
        })
    }

    fn looks(&self, out: &mut dyn Write) -> io::Result<()> {
        let prototypes = &self.spool.prototypes;
        self.begin("", out)?;
        writeln!(out, "\nover \"Crowd\"\n{{\n    def Scope \"Looks\"\n    {{")?;
        for (finish, path) in prototypes.finishes.iter().zip(&self.finishes) {
            write_material(&prototypes.puppets[finish.puppet], finish, path, out)?;
        }
        for surface in scenery::surfaces(&self.spool.stage) {
            let colours = (0..surface.counts()[0]).map_while(|point| Some(surface.paint(point)?.1));
            let mean = |band: usize| {
                colours.clone().map(|colour| f64::from(colour[band])).sum::<f64>()
                    / surface.counts()[0] as f64
            };
            let paint = surface.paint(0).map_or([1.0; 4], |_| std::array::from_fn(|band| mean(band) as f32));
            let path = format!("/Crowd/Looks/{}", surface.name());
            write_look(&surface.material(), paint, (SET, scenery::textures(&self.spool.stage)), &path, out)?;
        }
        writeln!(out, "    }}\n}}")
    }

    fn terrain(&self, out: &mut dyn Write) -> io::Result<()> {
        self.begin("", out)?;
        writeln!(out, "\nover \"Crowd\"\n{{")?;
        for surface in scenery::surfaces(&self.spool.stage) {
            let (name, [count, triangles]) = (surface.name(), surface.counts());
            let points = (0..count).map(|point| surface.point(point));
            let extent = array(bounds(points.clone()).into_iter().map(|corner| tuple(corner.to_array())));
            let points = array(points.map(|point| tuple(point.to_array())));
            let normals = array((0..count).map(|point| tuple(surface.normal(point).to_array())));
            let corners = array((0..triangles).flat_map(|triangle| surface.triangle(triangle)));
            let counts = array(std::iter::repeat_n(3, triangles));
            let (paints, colour) =
                ((0..count).map_while(|point| surface.paint(point)), surface.material().colour);
            let places = array(paints.clone().map(|([u, v], _)| tuple([u, 1.0 - v])));
            let shades =
                array(paints.map(|(_, own)| product(own, colour)).map(|[shade @ .., _]| tuple(shade)));
            let paint = surface.paint(0).map_or_else(String::new, |_| {
    format!("        uniform bool doubleSided = 1\n        texCoord2f[] primvars:st = {places} (interpolation = \"vertex\")\n        color3f[] primvars:displayColor = {shades} (interpolation = \"vertex\")\n")
});
            write!(
                out,
                r#"    def Mesh "{name}" (prepend apiSchemas = ["MaterialBindingAPI"])
    {{
        rel material:binding = </Crowd/Looks/{name}>
        uniform token subdivisionScheme = "none"
        float3[] extent = {extent}
        int[] faceVertexCounts = {counts}
        int[] faceVertexIndices = {corners}
        point3f[] points = {points}
        normal3f[] normals = {normals} (interpolation = "vertex")
{paint}    }}
"#
            )?;
        }
        writeln!(out, "}}")
    }
}
