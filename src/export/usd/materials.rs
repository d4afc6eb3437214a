//! The colours of characters and sets as preview surfaces.
//!
//! Those have no way to multiply two inputs. So `displayColor` has the material's colour and the tint already in it,
//! and one material reads it for all walkers. A texture has to be scaled, so it has a material for each tint.

use std::fmt::Display;
use std::io::{self, Write};

use super::characters::mesh_prim;
use super::text::{Number, array, quoted, tuple, write_levels};
use crate::anim::figure::{Material, Mesh, SkinVertex, Texture, Wrap};
use crate::export::picture::Level;
use crate::export::prototypes::{Finish, Prototypes, Worn};

/// `owner` is the palette of a garment, or [`SET`].
pub fn texture_file(owner: impl Display, texture: usize, format: &str) -> String {
    format!("crowd.texture_{owner}_{texture}.{format}")
}

pub const SET: &str = "set";

/// A prim with the vertex colours of a garment as it is `worn`, for walkers to reference.
pub fn write_paint(
    prototypes: &Prototypes,
    worn: &Worn,
    prim: &str,
    chosen: Level,
    out: &mut dyn Write,
) -> io::Result<()> {
    let garment = &prototypes.garments[worn.garment];
    write_levels(&format!("over \"{prim}\""), chosen, [""; 2], out, |level, out| {
        let mesh = &garment.figure.levels[level];
        let colour = |(vertex, material): (&SkinVertex, usize)| {
            let mut colour = prototypes.finishes[worn.finishes[&material]].colour;
            colour[3] = garment.figure.materials[material].cut_off.map_or(1.0, |_| colour[3]);
            product(colour, vertex.colour)
        };
        let colours: Vec<[f32; 4]> = mesh.vertices.iter().zip(mesh.materials()).map(colour).collect();
        let shades = array(colours.iter().map(|&[colour @ .., _]| tuple(colour)));
        writeln!(out, "    over \"{}\"\n    {{", mesh_prim(garment))?;
        writeln!(out, "        color3f[] primvars:displayColor = {shades} (interpolation = \"vertex\")")?;
        if garment.has_vertex_opacity() {
            let opacities = array(colours.iter().map(|colour| Number(colour[3])));
            writeln!(
                out,
                "        float[] primvars:displayOpacity = {opacities} (interpolation = \"vertex\")"
            )?;
        }
        writeln!(out, "    }}")
    })
}

/// `path` is the material's own, in full.
pub fn write_material(
    prototypes: &Prototypes,
    finish: &Finish,
    path: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let garment = &prototypes.garments[finish.garment];
    let paint =
        if garment.has_vertex_colours() { mean_paint(garment.mesh(), finish.material) } else { [1.0; 4] };
    write_look(
        &prototypes.material(finish),
        Some(paint),
        (&garment.palette, &garment.figure.textures),
        path,
        out,
    )
}

/// The same of any `material`. `paint` is the mean colour of its vertices, if its mesh has a `displayColor`.
/// `textures` are those of its `owner`.
pub fn write_look(
    material: &Material,
    paint: Option<[f32; 4]>,
    (owner, textures): (impl Display, &[Texture]),
    path: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (is_painted, paint) = (paint.is_some(), paint.unwrap_or([1.0; 4]));
    let colour @ [red, green, blue, opacity] = product(material.colour, paint);
    let mut inputs = vec![format!("color3f inputs:diffuseColor = {}", tuple([red, green, blue]))];
    inputs.extend(
        material.cut_off.map(|cut_off| format!("float inputs:opacityThreshold = {}", Number(cut_off))),
    );
    inputs.extend(material.cut_off.map(|_| format!("float inputs:opacity = {}", Number(opacity))));
    let mut shaders = Vec::new();
    let reader = |name: &str, kind: &str| {
        let lines = [format!("string inputs:varname = \"{name}\""), format!("{kind} outputs:result")];
        shader(name, &format!("UsdPrimvarReader_{kind}"), &lines)
    };
    if let Some(index) = material.texture {
        let texture = &textures[index];
        let [across, down] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => "repeat",
            Wrap::Mirror => "mirror",
            Wrap::Clamp => "clamp",
        });
        let lines = [
            format!("asset inputs:file = @./{}@", texture_file(owner, index, texture.format())),
            "token inputs:sourceColorSpace = \"sRGB\"".into(),
            format!("token inputs:wrapS = \"{across}\""),
            format!("token inputs:wrapT = \"{down}\""),
            format!("float4 inputs:scale = {}", tuple(colour)),
            format!("float2 inputs:st.connect = <{path}/st.outputs:result>"),
            "float3 outputs:rgb".into(),
            "float outputs:a".into(),
        ];
        shaders.extend([shader("texture", "UsdUVTexture", &lines), reader("st", "float2")]);
        inputs.push(format!("color3f inputs:diffuseColor.connect = <{path}/texture.outputs:rgb>"));
    } else if is_painted {
        shaders.push(reader("displayColor", "float3"));
        inputs.push(format!("color3f inputs:diffuseColor.connect = <{path}/displayColor.outputs:result>"));
    }
    let is_opaque =
        |index: usize| textures[index].pixels.iter().skip(3).step_by(4).all(|&opacity| opacity == u8::MAX);
    if paint[3] < 1.0 && material.texture.is_none_or(is_opaque) {
        shaders.push(reader("displayOpacity", "float"));
        inputs.push(format!("float inputs:opacity.connect = <{path}/displayOpacity.outputs:result>"));
    } else if material.cut_off.and(material.texture).is_some() {
        inputs.push(format!("float inputs:opacity.connect = <{path}/texture.outputs:a>"));
    }
    write_preview(path, &material.name, inputs, &shaders.concat(), out)
}

/// A matt material with these `inputs`, and `others` among its shaders.
fn write_preview(
    path: &str,
    name: &str,
    mut inputs: Vec<String>,
    others: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    inputs.extend(["float inputs:roughness = 0.8".into(), "token outputs:surface".into()]);
    let (prim, surface) =
        (path.rsplit('/').next().unwrap_or(path), shader("surface", "UsdPreviewSurface", &inputs));
    writeln!(out, "        def Material \"{prim}\" (displayName = {})\n        {{", quoted(name))?;
    writeln!(out, "            token outputs:surface.connect = <{path}/surface.outputs:surface>")?;
    writeln!(out, "{surface}{others}        }}")
}

fn shader(name: &str, id: &str, lines: &[String]) -> String {
    let lines: String = lines.iter().map(|line| format!("                {line}\n")).collect();
    let id = format!("                uniform token info:id = \"{id}\"\n");
    format!("            def Shader \"{name}\"\n            {{\n{id}{lines}            }}\n")
}

pub fn product(one: [f32; 4], other: [f32; 4]) -> [f32; 4] {
    std::array::from_fn(|band| one[band] * other[band])
}

/// Of the vertex colours on one `material`.
fn mean_paint(mesh: &Mesh, material: usize) -> [f32; 4] {
    let own = mesh.primitives.iter().filter(|primitive| primitive.material == material);
    let corners = own.flat_map(|primitive| primitive.triangles.as_flattened());
    let colours = corners.map(|&corner| mesh.vertices[corner as usize].colour);
    let sum = |band: usize| colours.clone().map(|colour| f64::from(colour[band])).sum::<f64>();
    std::array::from_fn(|band| (sum(band) / colours.clone().count() as f64) as f32)
}
