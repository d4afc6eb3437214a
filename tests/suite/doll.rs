//! Characters made to order, as the bytes of a GLB: square tubes on a skeleton, in any of the ways that rigs differ.

use serde_json::{Value, json};
use surefoot::internal::math::{Quat, Transform, Vec3};

#[derive(Clone, Copy)]
pub struct Doll {
    /// The armature's own scale and turn, which its mesh does not share.
    pub unit: f32,
    pub turn: Quat,
    /// Radians that the arms are below level, and that the legs are apart from upright.
    pub arms: f32,
    pub splay: f32,
    /// Relative to an adult's.
    pub legs: f32,
    pub feet: f32,
    pub girth: f32,
    pub toes: bool,
    /// Radians that the feet point down.
    pub tiptoe: f32,
    pub twist_bones: bool,
    /// The feet hang from the root.
    pub loose_feet: bool,
    /// Its nodes are saved in another pose than it was bound in.
    pub posed: bool,
    /// Before every joint's name. With none, joints have no names.
    pub prefix: Option<&'static str>,
}

pub const ADULT: Doll = Doll {
    unit: 1.0,
    turn: Quat::IDENTITY,
    arms: 0.0,
    splay: 0.0,
    legs: 1.0,
    feet: 1.0,
    girth: 1.0,
    toes: true,
    tiptoe: 0.0,
    twist_bones: false,
    loose_feet: false,
    posed: false,
    prefix: Some("mixamorig:"),
};

/// Its texture: two pixels.
pub const PIXELS: [u8; 6] = [200, 40, 30, 20, 60, 220];

#[derive(Default)]
pub struct Build {
    /// Each with its parent and its place.
    pub joints: Vec<(String, usize, Vec3)>,
    pub vertices: Vec<(Vec3, [u8; 4], [f32; 4])>,
    /// Of the clothes, and of the skin.
    pub triangles: [Vec<u16>; 2],
}

impl Build {
    fn joint(&mut self, name: &str, parent: usize, place: Vec3) -> usize {
        self.joints.push((name.into(), parent, place));
        self.joints.len() - 1
    }

    /// Through `rings`, each a middle, two half axes, and the two joints that share it.
    fn tube(&mut self, material: usize, rings: &[(Vec3, [Vec3; 2], [usize; 2])]) {
        let first = self.vertices.len() as u16;
        for &(middle, [u, v], [one, other]) in rings {
            let corners = [u + v, v - u, -u - v, u - v].map(|corner| middle + corner);
            self.vertices
                .extend(corners.map(|at| (at, [one as u8, other as u8, 0, 0], [0.5, 0.5, 0.0, 0.0])));
        }
        let last = self.vertices.len() as u16 - 4;
        let sides = (first..last).map(|a| (a, a - a % 4 + (a + 1) % 4)).map(|(a, b)| [a, b, b + 4, a + 4]);
        let quads = sides.chain([[3, 2, 1, 0].map(|at| first + at), [0, 1, 2, 3].map(|at| last + at)]);
        self.triangles[material].extend(quads.flat_map(|[a, b, c, d]| [a, b, c, a, c, d]));
    }

    /// Along a chain of `joints`, and on to `end`.
    fn limb(&mut self, material: usize, joints: &[usize], end: Vec3, [wide, deep]: [f32; 2]) {
        let along = (end - self.joints[joints[0]].2).normalized();
        let axes = [Vec3::Z * deep, along.cross(Vec3::Z) * wide];
        let ring = |index: usize| {
            (self.joints[joints[index]].2, axes, [joints[index.saturating_sub(1)], joints[index]])
        };
        let rings: Vec<_> =
            (0..joints.len()).map(ring).chain([(end, axes, [joints[joints.len() - 1]; 2])]).collect();
        self.tube(material, &rings);
    }
}

impl Doll {
    pub fn glb(&self) -> Vec<u8> {
        let (json, buffer) = self.parts();
        glb(&json, buffer)
    }

    pub fn build(&self) -> Build {
        let (mut build, hips) = (Build::default(), 0.08 + 0.84 * self.legs);
        let up = |height: f32| Vec3::Y * (hips + height);
        let root = build.joint("Root", 0, Vec3::ZERO);
        let mut trunk = vec![build.joint("Hips", root, up(0.05))];
        for (name, height) in [("Spine", 0.15), ("Spine1", 0.35), ("Neck", 0.55)] {
            trunk.push(build.joint(name, trunk[trunk.len() - 1], up(height)));
        }
        let head = build.joint("Head", trunk[3], up(0.62));
        build.limb(0, &trunk, up(0.57), [0.15 * self.girth, 0.1 * self.girth]);
        build.limb(1, &[head], up(0.83), [0.08, 0.09]);
        for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
            let chain = |build: &mut Build, parent: usize, from: Vec3, way: Vec3, bones: &[(&str, f32)]| {
                let bones = bones.iter().filter(|(name, _)| self.twist_bones || !name.contains("Twist"));
                let add = |parent: &mut usize, (name, out): &(&str, f32)| {
                    *parent = build.joint(&format!("{side}{name}"), *parent, from + way * *out);
                    Some(*parent)
                };
                bones.scan(parent, add).collect::<Vec<_>>()
            };
            let collar = build.joint(&format!("{side}Shoulder"), trunk[2], up(0.5) + Vec3::X * (0.04 * sign));
            let (shoulder, out) =
                (up(0.5) + Vec3::X * (0.18 * sign), Vec3::new(sign * self.arms.cos(), -self.arms.sin(), 0.0));
            let bones = [("Arm", 0.0), ("ArmTwist", 0.14), ("ForeArm", 0.29), ("Hand", 0.55)];
            let arm = chain(&mut build, collar, shoulder, out, &bones);
            build.limb(1, &arm, shoulder + out * 0.72, [0.035; 2]);

            let hip = up(0.0) + Vec3::X * (0.09 * sign * self.girth);
            let down = Vec3::new(sign * self.splay.sin(), -self.splay.cos(), 0.0) * self.legs;
            let bones = [("UpLeg", 0.0), ("UpLegTwist", 0.2), ("Leg", 0.43), ("Foot", 0.84)];
            let leg = chain(&mut build, trunk[0], hip, down, &bones);
            let (foot, ankle) = (leg[leg.len() - 1], hip + down * 0.84);
            build.limb(0, &leg, hip + down * 0.85, [0.05 * self.girth; 2]);
            if self.loose_feet {
                build.joints[foot].1 = root;
            }
            let pitch = Quat::from_pitch(self.tiptoe);
            let at = |up: f32, ahead: f32| ankle + pitch * Vec3::new(0.0, up - 0.08, ahead * self.feet);
            let toes =
                if self.toes { build.joint(&format!("{side}ToeBase"), foot, at(0.02, 0.13)) } else { foot };
            let rings = [
                (-0.06, 0.04, [foot; 2]),
                (0.04, 0.04, [foot; 2]),
                (0.13, 0.02, [foot, toes]),
                (0.2, 0.015, [toes; 2]),
            ];
            let axes = |half: f32| [Vec3::X * (0.045 * self.girth), pitch * Vec3::Y * half];
            build.tube(0, &rings.map(|(ahead, half, joints)| (at(half, ahead), axes(half), joints)));
        }
        build
    }

    /// The JSON and the buffer.
    pub fn parts(&self) -> (Value, Vec<u8>) {
        let Build { joints, vertices, triangles } = self.build();
        // Bones point every which way.
        let bound = |joint: usize| Transform {
            position: joints[joint].2,
            rotation: Quat::from_rotation_vector(Vec3::new(1.0, 0.3, -0.6) * joint as f32),
        };
        let node = |(joint, (name, parent, _)): (usize, &(String, usize, Vec3))| {
            let local = if joint == 0 { bound(0) } else { bound(*parent).inverse() * bound(joint) };
            let rotation = local.rotation * Quat::from_pitch(if self.posed { 0.4 } else { 0.0 });
            let children: Vec<usize> = (1..joints.len()).filter(|&child| joints[child].1 == joint).collect();
            json!({
                "name": self.prefix.map(|prefix| format!("{prefix}{name}")),
                "translation": local.position.to_array(),
                "rotation": rotation.to_array(),
                "children": Some(children).filter(|children| !children.is_empty()),
            })
        };
        let mut nodes: Vec<Value> = joints.iter().enumerate().map(node).collect();
        let scale = [self.unit; 3];
        nodes.push(json!({ "children": [0], "scale": scale, "rotation": self.turn.to_array() }));
        nodes.push(json!({ "mesh": 0, "skin": 0 }));
        let unbind = |joint: usize| {
            let Transform { position, rotation } = bound(joint).inverse();
            let columns = [
                (rotation * Vec3::X, 0.0),
                (rotation * Vec3::Y, 0.0),
                (rotation * Vec3::Z, 0.0),
                (position, 1.0),
            ];
            columns.into_iter().flat_map(|(at, last)| [at.x, at.y, at.z, last])
        };
        let floats = |numbers: Vec<f32>| numbers.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<u8>>();
        let [clothes, skin] =
            triangles.map(|corners| corners.into_iter().flat_map(u16::to_le_bytes).collect());
        let (mut buffer, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
        for (bytes, shape, code, size) in [
            (floats(vertices.iter().flat_map(|vertex| vertex.0.to_array()).collect()), "VEC3", 5126, 12),
            (vertices.iter().flat_map(|vertex| vertex.1).collect(), "VEC4", 5121, 4),
            (floats(vertices.iter().flat_map(|vertex| vertex.2).collect()), "VEC4", 5126, 16),
            (
                vertices.iter().flat_map(|vertex| [if vertex.0.y > 0.9 { 64 } else { 191 }, 127]).collect(),
                "VEC2",
                5121,
                2,
            ),
            (clothes, "SCALAR", 5123, 2),
            (skin, "SCALAR", 5123, 2),
            (floats((0..joints.len()).flat_map(unbind).collect()), "MAT4", 5126, 64),
            (png(), "SCALAR", 5121, 1),
        ] {
            let (view, count, normalized) = (views.len(), bytes.len() / size, shape == "VEC2");
            accessors.push(json!({ "bufferView": view, "componentType": code, "count": count, "type": shape, "normalized": normalized }));
            views.push(json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len() }));
            buffer.extend(bytes);
        }
        let attributes = json!({ "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "TEXCOORD_0": 3 });
        let primitives =
            [0, 1].map(|part| json!({ "attributes": attributes, "indices": 4 + part, "material": part }));
        let json = json!({
            "asset": { "version": "2.0", "copyright": "A doll" },
            "scenes": [{ "nodes": [joints.len(), joints.len() + 1] }],
            "nodes": nodes,
            "meshes": [{ "primitives": primitives }],
            "skins": [{ "joints": (0..joints.len()).collect::<Vec<_>>(), "inverseBindMatrices": 6 }],
            "materials": [
                { "name": "=Cloth/\"1\"", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } },
                { "name": "Skin", "pbrMetallicRoughness": { "baseColorFactor": [0.75, 0.5, 0.25, 1] } },
            ],
            "textures": [{ "source": 0, "sampler": 0 }],
            "samplers": [{ "magFilter": 9728, "wrapS": 33071 }],
            "images": [{ "bufferView": 7, "mimeType": "image/png" }],
            "accessors": accessors,
            "bufferViews": views,
            "buffers": [{ "byteLength": buffer.len() }],
        });
        (json, buffer)
    }
}

pub fn glb(json: &Value, buffer: Vec<u8>) -> Vec<u8> {
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: json.to_string().into_bytes().into(), bin: Some(buffer.into()) }
        .to_vec()
        .unwrap()
}

pub fn png() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&PIXELS).unwrap();
    file
}
