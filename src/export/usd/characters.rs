//! The layer that holds each character once: its skeleton and its mesh.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::text::{Identifiers, array, quoted, tuple, unused};
use crate::anim::Skeleton;
use crate::export::prototypes::Puppet;
use crate::import::gltf::bounds;
use crate::math::{Quat, Transform, Vec3};

/// The prim of a puppet's primitive.
pub fn subset(primitive: usize) -> String {
    format!("part_{primitive}")
}

pub fn write_puppet(puppet: &Puppet, prim: &str, out: &mut dyn Write) -> io::Result<()> {
    let (rig, mesh) = (&puppet.rig, puppet.mesh());
    let (mut names, mut paths) = (Identifiers::default(), Vec::<String>::new());
    for joint in &rig.skeleton.joints {
        let name = names.of(&joint.name);
        paths.push(joint.parent.map_or_else(|| name.clone(), |parent| format!("{}/{name}", paths[parent])));
    }
    let joints = array(paths.iter().map(|path| quoted(path)));
    let joint_names = array(unique_names(&rig.skeleton).into_iter().map(|name| quoted(&name)));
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

/// As they are, but for repeats, which readers that go by name would merge.
fn unique_names(skeleton: &Skeleton) -> Vec<String> {
    let mut taken: BTreeSet<String> = skeleton.joints.iter().map(|joint| joint.name.clone()).collect();
    let mut seen = BTreeSet::new();
    let names = skeleton.joints.iter().map(|joint| &joint.name);
    names.map(|name| if seen.insert(name) { name.clone() } else { unused(name, &mut taken) }).collect()
}

/// USD's vectors are rows.
fn matrix(Transform { position, rotation }: Transform) -> String {
    let row = |axis: Vec3, last: f32| tuple([axis.x, axis.y, axis.z, last]);
    let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| row(Quat::normalized(rotation) * axis, 0.0));
    format!("({x},{y},{z},{})", row(position, 1.0))
}
