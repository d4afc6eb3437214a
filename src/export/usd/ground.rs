//! The ground and what stands on it.

use std::io::{self, Write};

use super::materials::{SET, product, write_look};
use super::text::{array, tuple};
use crate::export::scenery;
use crate::import::gltf::bounds;
use crate::stage::Stage;

pub fn write_materials(stage: &Stage, out: &mut dyn Write) -> io::Result<()> {
    for surface in scenery::surfaces(stage) {
        let colours = (0..surface.counts()[0]).map_while(|point| Some(surface.paint(point)?.1));
        let mean = |band: usize| {
            colours.clone().map(|colour| f64::from(colour[band])).sum::<f64>() / surface.counts()[0] as f64
        };
        let paint = surface.paint(0).map(|_| std::array::from_fn(|band| mean(band) as f32));
        let path = format!("/Crowd/Looks/{}", surface.name());
        write_look(&surface.material(), paint, (SET, scenery::textures(stage)), &path, out)?;
    }
    Ok(())
}

pub fn write_meshes(stage: &Stage, out: &mut dyn Write) -> io::Result<()> {
    for surface in scenery::surfaces(stage) {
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
        let shades = array(paints.map(|(_, own)| product(own, colour)).map(|[shade @ .., _]| tuple(shade)));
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
    Ok(())
}
