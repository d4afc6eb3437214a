//! The crowd as UsdSkel: a root layer with a prim for each walker, over layers of paths, materials and ground. The
//! rotations of joints are payloads.

mod camera;
mod characters;
mod ground;
mod materials;
mod names;
mod text;
mod walker;

use std::collections::BTreeSet;
use std::io::{self, Write};

use rayon::prelude::*;

use self::characters::{write_garment, write_skeleton};
use self::materials::{SET, texture_file, write_material, write_paint};
pub use self::names::LAYERS;
use self::names::{ANIMATION, CHARACTERS, LOOKS, Names, PATHS, ROOT, TERRAIN};
use self::text::{quoted, typed};
use super::spool::{SceneFormat, Spool};
use super::{cast, scenery};
use crate::error::Result;

/// The most curves that are turned into text at once, unless one walker has more.
const BATCH_BYTES: usize = 4 << 20;

pub const USD: SceneFormat = SceneFormat { file: ROOT, check, write };

/// Each texture's name, and its file.
fn textures(spool: &Spool) -> impl Iterator<Item = (String, &[u8])> {
    let palettes = spool.prototypes.palettes().map(|own| (own.palette.as_str(), &own.figure.textures[..]));
    palettes.chain([(SET, scenery::textures(&spool.stage))]).flat_map(|(owner, textures)| {
        textures
            .iter()
            .enumerate()
            .map(move |(number, own)| (texture_file(owner, number, own.format()), &own.file[..]))
    })
}

fn check(spool: &Spool) -> Result<()> {
    spool.folder.target.check(textures(spool).map(|(name, _)| name))
}

fn write(spool: &Spool) -> Result<()> {
    let (layers, folder) = (Layers { spool, names: Names::new(spool) }, &spool.folder);
    textures(spool).try_for_each(|(name, file)| folder.write(&name, |out| out.write_all(file)))?;
    type Fill<'a> = &'a (dyn Fn(&mut dyn Write) -> io::Result<()> + Sync);
    let files: [(&str, Fill); _] = [
        (ANIMATION, &|out| layers.samples(walker::write_rotations, out)),
        (PATHS, &|out| layers.samples(walker::write_path, out)),
        (ROOT, &|out| layers.root(out)),
        (CHARACTERS, &|out| layers.characters(out)),
        (LOOKS, &|out| layers.looks(out)),
        (TERRAIN, &|out| layers.terrain(out)),
    ];
    files.into_par_iter().try_for_each(|(name, fill)| folder.write(name, fill))
}

struct Layers<'a> {
    spool: &'a Spool,
    names: Names<'a>,
}

impl Layers<'_> {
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
        write: impl Fn(usize, &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let group = |&walker: &usize| self.spool.tracks[walker].sampler.member.group;
        let mut walkers: Vec<usize> = (0..self.spool.tracks.len()).collect();
        walkers.sort_by_key(group);
        writeln!(out, "    {specifier} \"Walkers\" (kind = \"group\")\n    {{")?;
        for walkers in walkers.chunk_by(|one, next| group(one) == group(next)) {
            let group = group(&walkers[0]);
            let (prim, name) = (&self.names.groups[group], quoted(&self.spool.stage.groups[group]));
            writeln!(
                out,
                "        {specifier} \"{prim}\" (kind = \"group\"; displayName = {name})\n        {{"
            )?;
            let most = walkers.iter().map(|&walker| self.spool.bytes(walker)).fold(1, usize::max);
            let text = |&walker: &usize| {
                let mut text = Vec::new();
                write(walker, &mut text).map(|()| text)
            };
            // One batch is written while the next is made.
            let mut made: io::Result<Vec<Vec<u8>>> = Ok(Vec::new());
            for batch in walkers.chunks((BATCH_BYTES / most).max(1)).chain([&[][..]]) {
                let texts = std::mem::replace(&mut made, Ok(Vec::new()))?;
                rayon::in_place_scope(|scope| {
                    scope.spawn(|_| made = batch.par_iter().map(text).collect());
                    texts.iter().try_for_each(|text| out.write_all(text))
                })?;
            }
            writeln!(out, "        }}")?;
        }
        writeln!(out, "    }}\n}}")
    }

    fn root(&self, out: &mut dyn Write) -> io::Result<()> {
        let Spool { stage, shot, .. } = self.spool;
        let mut more = format!(
            "    defaultPrim = \"Crowd\"\n    subLayers = [@./{PATHS}@, @./{LOOKS}@, @./{TERRAIN}@]\n"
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
        camera::write(self.spool, out)?;
        self.each_walker("def Xform", out, |walker, out| {
            walker::write_prim(self.spool, &self.names, walker, out)
        })
    }

    fn characters(&self, out: &mut dyn Write) -> io::Result<()> {
        self.begin("", out)?;
        let (prototypes, Names { garments, skeletons, paints, .. }) = (&self.spool.prototypes, &self.names);
        prototypes
            .puppets
            .iter()
            .zip(skeletons)
            .try_for_each(|(puppet, prim)| write_skeleton(puppet, prim, out))?;
        for (garment, prim) in prototypes.garments.iter().zip(garments) {
            write_garment(
                garment,
                &prototypes.puppets[garment.puppet],
                [prim, &skeletons[garment.puppet]],
                self.spool.picture.level,
                out,
            )?;
        }
        paints
            .iter()
            .try_for_each(|(worn, prim)| write_paint(prototypes, worn, prim, self.spool.picture.level, out))
    }

    fn samples(
        &self,
        write: fn(&Spool, usize, &mut Vec<u8>) -> io::Result<()>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.begin("", out)?;
        writeln!(out, "\nover \"Crowd\"\n{{")?;
        self.each_walker("over", out, |walker, out| write(self.spool, walker, out))
    }

    fn looks(&self, out: &mut dyn Write) -> io::Result<()> {
        let (prototypes, mut written) = (&self.spool.prototypes, BTreeSet::new());
        self.begin("", out)?;
        writeln!(out, "\nover \"Crowd\"\n{{\n    def Scope \"Looks\"\n    {{")?;
        for (finish, path) in
            prototypes.finishes.iter().zip(&self.names.materials).filter(|(_, path)| written.insert(*path))
        {
            write_material(prototypes, finish, path, out)?;
        }
        ground::write_materials(&self.spool.stage, out)?;
        writeln!(out, "    }}\n}}")
    }

    fn terrain(&self, out: &mut dyn Write) -> io::Result<()> {
        self.begin("", out)?;
        writeln!(out, "\nover \"Crowd\"\n{{")?;
        ground::write_meshes(&self.spool.stage, out)?;
        writeln!(out, "}}")
    }
}
