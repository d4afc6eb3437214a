//! The layer that holds each skeleton and each garment once, with its levels as variants.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::text::{Identifiers, array, quoted, tuple, unused, write_levels};
use crate::anim::Skeleton;
use crate::export::picture::Level;
use crate::export::prototypes::{Garment, Puppet};
use crate::export::wardrobe::BLEND_SHAPES;
use crate::import::gltf::bounds;
use crate::math::{Quat, Transform, Vec3};

/// Metres. A blend shape leaves out the vertices that it moves less.
const UNMOVED: f32 = 1e-5;

/// The name of a garment's mesh within a walker.
pub fn mesh_prim(garment: &Garment) -> String {
    let mut names = Identifiers::default();
    let [body, _, own] = ["Mesh", "Skeleton", &garment.name].map(|name| names.of(name));
    if garment.is_body { body } else { own }
}

/// The name of each subset of a garment's faces, and its material.
pub fn subsets(garment: &Garment) -> impl Iterator<Item = (String, usize)> {
    let mut seen = BTreeSet::new();
    let materials = garment.mesh().primitives.iter().map(|own| own.material);
    let plain = materials.filter(move |&material| seen.insert(garment.plain(material)));
    plain.enumerate().map(|(index, material)| (format!("part_{index}"), material))
}

pub fn write_skeleton(puppet: &Puppet, prim: &str, out: &mut dyn Write) -> io::Result<()> {
    let rig = &puppet.rig;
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

    let shapes = array(BLEND_SHAPES.iter().filter(|_| puppet.has_blend_shapes()).map(|name| quoted(name)));
    write!(
        out,
        r#"
def SkelRoot "{prim}" (kind = "component")
{{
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
            uniform token[] blendShapes = {shapes}
        }}
    }}
}}
"#
    )
}

/// A body is a whole walker, since it brings the prim of its `skeleton` along.
pub fn write_garment(
    garment: &Garment,
    puppet: &Puppet,
    [prim, skeleton]: [&str; 2],
    chosen: Level,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut metadata, mut properties) = (String::new(), String::new());
    if garment.is_body {
        // No pose reaches farther from the pelvis than this.
        let out = garment.mesh().vertices.iter().map(|vertex| (vertex.position - puppet.offset(0)).length());
        let reach = 1.15 * out.fold(0.0, f32::max) + 0.3;
        let roam = [-reach, reach].into_iter().map(|out| tuple([out, out + puppet.rig.pelvis_height(), out]));
        (metadata, properties) =
            (format!("; references = </{skeleton}>"), format!("    float3[] extent = {}\n", array(roam)));
    }
    write_levels(&format!("def SkelRoot \"{prim}\""), chosen, [&metadata, &properties], out, |level, out| {
        write_mesh(garment, level, prim, out)
    })
}

fn write_mesh(garment: &Garment, level: usize, root: &str, out: &mut dyn Write) -> io::Result<()> {
    let (mesh, name) = (&garment.figure.levels[level], mesh_prim(garment));
    if mesh.vertices.is_empty() {
        return Ok(());
    }
    let vertices = || mesh.vertices.iter();
    let extent =
        array(bounds(vertices().map(|vertex| vertex.position)).into_iter().map(|at| tuple(at.to_array())));
    let corners = array(mesh.primitives.iter().flat_map(|primitive| primitive.triangles.as_flattened()));
    let counts = array(std::iter::repeat_n(3, mesh.triangle_count()));
    let points = array(vertices().map(|vertex| tuple(vertex.position.to_array())));
    let normals = array(vertices().map(|vertex| tuple(vertex.normal.to_array())));
    let st = array(vertices().map(|vertex| tuple([vertex.uv[0], 1.0 - vertex.uv[1]])));
    let indices = array(vertices().flat_map(|vertex| vertex.joints));
    // In full: any error in their sum is multiplied by the distance from the walker's origin.
    let weights = array(vertices().flat_map(|vertex| vertex.weights));
    let double_sided = garment.figure.materials.iter().any(|material| material.double_sided);
    let identity = matrix(Transform::IDENTITY);
    write!(
        out,
        r#"    def Mesh "{name}" (prepend apiSchemas = ["SkelBindingAPI"])
    {{
        rel skel:skeleton = </{root}/Skeleton>
        uniform token subdivisionScheme = "none"
        uniform bool doubleSided = {double_sided}
        uniform token subsetFamily:materialBind:familyType = "partition"
        float3[] extent = {extent}
        int[] faceVertexCounts = {counts}
        int[] faceVertexIndices = {corners}
        point3f[] points = {points}
        normal3f[] normals = {normals} (interpolation = "vertex")
        texCoord2f[] primvars:st = {st} (interpolation = "vertex")
        matrix4d primvars:skel:geomBindTransform = {identity}
        int[] primvars:skel:jointIndices = {indices} (elementSize = 4; interpolation = "vertex")
        float[] primvars:skel:jointWeights = {weights} (elementSize = 4; interpolation = "vertex")
"#
    )?;
    if !garment.has_vertex_colours() {
        // Each walker then gives only a colour for each material.
        let colours =
            array(garment.figure.materials.iter().map(|own| tuple([0, 1, 2].map(|band| own.colour[band]))));
        writeln!(out, "        color3f[] primvars:displayColor = {colours} (interpolation = \"vertex\")")?;
        writeln!(out, "        int[] primvars:displayColor:indices = {}", array(mesh.materials().iter()))?;
    }
    for (subset, material) in subsets(garment) {
        let each =
            mesh.primitives.iter().flat_map(|own| std::iter::repeat_n(own.material, own.triangles.len()));
        let faces = each.enumerate().filter(|&(_, own)| garment.plain(own) == garment.plain(material));
        write!(
            out,
            r#"        def GeomSubset "{subset}" (prepend apiSchemas = ["MaterialBindingAPI"])
        {{
            uniform token elementType = "face"
            uniform token familyName = "materialBind"
            int[] indices = {}
        }}
"#,
            array(faces.map(|(face, _)| face))
        )?;
    }
    if let Some(shifts) = &garment.shifts {
        let targets = array(BLEND_SHAPES.iter().map(|shape| format!("</{root}/{name}/{shape}>")));
        writeln!(
            out,
            "        uniform token[] skel:blendShapes = {}",
            array(BLEND_SHAPES.iter().map(|own| quoted(own)))
        )?;
        writeln!(out, "        rel skel:blendShapeTargets = {targets}")?;
        for (index, shape) in BLEND_SHAPES.iter().enumerate() {
            let all = shifts[level].iter().map(|own| own[index][0]).enumerate();
            let moved = all.filter(|&(vertex, shift)| vertex == 0 || shift.length() > UNMOVED);
            writeln!(out, "        def BlendShape \"{shape}\"\n        {{")?;
            writeln!(
                out,
                "            uniform int[] pointIndices = {}",
                array(moved.clone().map(|(vertex, _)| vertex))
            )?;
            let offsets = array(moved.map(|(_, shift)| tuple(shift.to_array())));
            writeln!(out, "            uniform vector3f[] offsets = {offsets}\n        }}")?;
        }
    }
    writeln!(out, "    }}")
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
