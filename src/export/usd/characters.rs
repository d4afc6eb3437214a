//! The layer that holds each character once: its skeleton, its mesh, and the materials that walkers bind to it.

use std::io::{self, Write};

use super::text::{Identifiers, Number, array, quoted, tuple};
use crate::anim::figure::Wrap;
use crate::export::prototypes::{Finish, Puppet};
use crate::import::gltf::bounds;
use crate::math::{Quat, Transform, Vec3};

/// The prim of a puppet's primitive.
pub fn subset(primitive: usize) -> String {
    format!("part_{primitive}")
}

pub fn texture_file(puppet: usize, texture: usize, format: &str) -> String {
    format!("crowd.texture_{puppet}_{texture}.{format}")
}

pub fn write_puppet(puppet: &Puppet, prim: &str, out: &mut dyn Write) -> io::Result<()> {
    let (rig, mesh) = (&puppet.rig, puppet.mesh());
    let (mut names, mut paths) = (Identifiers::default(), Vec::<String>::new());
    for joint in &rig.skeleton.joints {
        let name = names.of(&joint.name);
        paths.push(joint.parent.map_or_else(|| name.clone(), |parent| format!("{}/{name}", paths[parent])));
    }
    let joints = array(paths.iter().map(|path| quoted(path)));
    let joint_names = array(rig.skeleton.joints.iter().map(|joint| quoted(&joint.name)));
    let binds = array(rig.standing().into_iter().map(matrix));
    let rests = (0..paths.len())
        .map(|joint| Transform { position: puppet.offset(joint), rotation: puppet.rest[joint] });
    let (rests, moving) = (array(rests.map(matrix)), || puppet.moving.iter());
    let moving_joints = array(moving().map(|&joint| quoted(&paths[joint])));
    let offsets = array(moving().map(|&joint| tuple(puppet.offset(joint).to_array())));
    let scales = array(moving().map(|_| "(1,1,1)"));

    let vertices = || mesh.vertices.iter();
    let extent =
        array(bounds(vertices().map(|vertex| vertex.position)).into_iter().map(|at| tuple(at.to_array())));
    // No pose reaches farther from the pelvis than this.
    let reach = 1.15
        * vertices().map(|vertex| (vertex.position - puppet.offset(0)).length()).fold(0.0, f32::max)
        + 0.3;
    let roam = array([-reach, reach].into_iter().map(|out| tuple([out, out + rig.pelvis_height(), out])));
    let corners = array(mesh.primitives.iter().flat_map(|primitive| primitive.triangles.as_flattened()));
    let counts = array(std::iter::repeat_n(3, mesh.triangle_count()));
    let points = array(vertices().map(|vertex| tuple(vertex.position.to_array())));
    let normals = array(vertices().map(|vertex| tuple(vertex.normal.to_array())));
    let indices = array(vertices().flat_map(|vertex| vertex.joints));
    // In full: any error in their sum is multiplied by the distance from the walker's origin.
    let weights = array(vertices().flat_map(|vertex| vertex.weights));
    let double_sided = puppet.figure.materials.iter().any(|material| material.double_sided);
    let identity = matrix(Transform::IDENTITY);
    write!(
        out,
        r#"
def SkelRoot "{prim}" (kind = "component")
{{
    float3[] extent = {roam}

    def Skeleton "Skeleton" (prepend apiSchemas = ["SkelBindingAPI"])
    {{
        uniform token[] joints = {joints}
        uniform token[] jointNames = {joint_names}
        uniform matrix4d[] bindTransforms = {binds}
        uniform matrix4d[] restTransforms = {rests}
        rel skel:animationSource = </{prim}/Skeleton/Animation>

        def SkelAnimation "Animation"
        {{
            uniform token[] joints = {moving_joints}
            float3[] translations = {offsets}
            half3[] scales = {scales}
        }}
    }}

    def Mesh "Mesh" (prepend apiSchemas = ["SkelBindingAPI"])
    {{
        rel skel:skeleton = </{prim}/Skeleton>
        uniform token subdivisionScheme = "none"
        uniform bool doubleSided = {double_sided}
        uniform token subsetFamily:materialBind:familyType = "partition"
        float3[] extent = {extent}
        int[] faceVertexCounts = {counts}
        int[] faceVertexIndices = {corners}
        point3f[] points = {points}
        normal3f[] normals = {normals} (interpolation = "vertex")
        matrix4d primvars:skel:geomBindTransform = {identity}
        int[] primvars:skel:jointIndices = {indices} (elementSize = 4; interpolation = "vertex")
        float[] primvars:skel:jointWeights = {weights} (elementSize = 4; interpolation = "vertex")
"#
    )?;
    if !puppet.figure.textures.is_empty() {
        let st = array(vertices().map(|vertex| tuple([vertex.uv[0], 1.0 - vertex.uv[1]])));
        writeln!(out, "        texCoord2f[] primvars:st = {st} (interpolation = \"vertex\")")?;
    }
    if puppet.has_vertex_colours() {
        let colours = array(vertices().map(|vertex| tuple(vertex.colour)));
        writeln!(out, "        color3f[] primvars:displayColor = {colours} (interpolation = \"vertex\")")?;
    }
    let mut first = 0;
    for (index, primitive) in mesh.primitives.iter().enumerate() {
        let (name, faces) = (subset(index), array(first..first + primitive.triangles.len()));
        first += primitive.triangles.len();
        write!(
            out,
            r#"
        def GeomSubset "{name}" (prepend apiSchemas = ["MaterialBindingAPI"])
        {{
            uniform token elementType = "face"
            uniform token familyName = "materialBind"
            int[] indices = {faces}
        }}
"#
        )?;
    }
    writeln!(out, "    }}\n}}")
}

/// `path` is the material's own, in full.
pub fn write_material(puppet: &Puppet, finish: &Finish, path: &str, out: &mut dyn Write) -> io::Result<()> {
    let (material, [red, green, blue, opacity]) = (&puppet.figure.materials[finish.material], finish.colour);
    let own = puppet.mesh().primitives.iter().filter(|primitive| primitive.material == finish.material);
    let mut corners = own.flat_map(|primitive| primitive.triangles.as_flattened());
    let is_painted = corners.any(|&corner| puppet.mesh().vertices[corner as usize].colour != [1.0; 3]);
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
        let texture = &puppet.figure.textures[index];
        let [across, down] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => "repeat",
            Wrap::Mirror => "mirror",
            Wrap::Clamp => "clamp",
        });
        let lines = [
            format!("asset inputs:file = @./{}@", texture_file(finish.puppet, index, texture.format())),
            "token inputs:sourceColorSpace = \"sRGB\"".into(),
            format!("token inputs:wrapS = \"{across}\""),
            format!("token inputs:wrapT = \"{down}\""),
            format!("float4 inputs:scale = {}", tuple(finish.colour)),
            format!("float2 inputs:st.connect = <{path}/st.outputs:result>"),
            "float3 outputs:rgb".into(),
            "float outputs:a".into(),
        ];
        shaders.extend([shader("texture", "UsdUVTexture", &lines), reader("st", "float2")]);
        inputs.push(format!("color3f inputs:diffuseColor.connect = <{path}/texture.outputs:rgb>"));
        inputs.extend(
            material.cut_off.map(|_| format!("float inputs:opacity.connect = <{path}/texture.outputs:a>")),
        );
    } else if is_painted {
        shaders.push(reader("displayColor", "float3"));
        inputs.push(format!("color3f inputs:diffuseColor.connect = <{path}/displayColor.outputs:result>"));
    }
    write_preview(path, &material.name, inputs, &shaders.concat(), out)
}

/// A matt material with these `inputs`, and `others` among its shaders.
pub fn write_preview(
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

/// USD's vectors are rows.
fn matrix(Transform { position, rotation }: Transform) -> String {
    let row = |axis: Vec3, last: f32| tuple([axis.x, axis.y, axis.z, last]);
    let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| row(Quat::normalized(rotation) * axis, 0.0));
    format!("({x},{y},{z},{})", row(position, 1.0))
}
