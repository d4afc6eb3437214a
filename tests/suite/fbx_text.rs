//! Writing FBX as text, in centimetres with Z up, and with a pre-rotation on every joint.

use std::fmt::{Display, Write};

use surefoot::internal::import::Capture;
use surefoot::internal::math::{Quat, Vec3};

use crate::doll::Build;

/// FBX's units of time in a second.
const SECOND: f64 = 46_186_158_000.0;
const PRE_ROTATION: Vec3 = Vec3 { x: 0.4, y: -0.9, z: 0.2 };

#[derive(Default)]
pub struct Fbx {
    objects: String,
    connections: String,
    count: usize,
}

/// From metres with Y up.
fn converted(at: Vec3) -> [f32; 3] {
    [100.0 * at.x, -100.0 * at.z, 100.0 * at.y]
}

fn degrees(turn: Quat) -> [f32; 3] {
    let (z, y, x) = glam::Quat::from_xyzw(turn.x, -turn.z, turn.y, turn.w).to_euler(glam::EulerRot::ZYX);
    [x, y, z].map(f32::to_degrees)
}

fn array(name: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", items.len(), items.join(","))
}

fn properties<'a>(all: impl IntoIterator<Item = (&'a str, [f32; 3])>) -> String {
    let line = |(name, [x, y, z]): (&str, [f32; 3])| {
        format!("P: \"{name}\", \"Vector3D\", \"\", \"A\", {x}, {y}, {z}\n")
    };
    let active = "P: \"RotationActive\", \"bool\", \"\", \"\", 1\n";
    format!("Properties70: {{\n{active}{}}}\n", all.into_iter().map(line).collect::<String>())
}

impl Fbx {
    /// Returns its id. It hangs from `parent`, or from a property of that.
    fn add(&mut self, [kind, name, class]: [&str; 3], body: &str, parent: Option<(usize, &str)>) -> usize {
        self.count += 1;
        writeln!(self.objects, "{kind}: {}, \"{kind}::{name}\", \"{class}\" {{\n{body}}}", self.count)
            .unwrap();
        parent.into_iter().for_each(|parent| self.connect(self.count, parent));
        self.count
    }

    fn connect(&mut self, child: usize, (parent, property): (usize, &str)) {
        let (kind, tail) =
            if property.is_empty() { ("OO", String::new()) } else { ("OP", format!(", \"{property}\"")) };
        writeln!(self.connections, "C: \"{kind}\", {child}, {parent}{tail}").unwrap();
    }

    /// Each joint is its name, its parent and its offset. Returns their ids.
    pub fn skeleton(&mut self, joints: impl Iterator<Item = (String, Option<usize>, Vec3)>) -> Vec<usize> {
        let (mut ids, pre) = (Vec::new(), Quat::from_rotation_vector(PRE_ROTATION));
        for (name, parent, offset) in joints {
            let all = [
                ("Lcl Translation", converted(offset)),
                ("PreRotation", degrees(pre)),
                ("Lcl Rotation", degrees(pre.inverse())),
            ];
            let above = parent.map_or(0, |parent| ids[parent]);
            ids.push(self.add(
                ["Model", &format!("mixamorig:{name}"), "LimbNode"],
                &properties(all),
                Some((above, "")),
            ));
            self.add(["NodeAttribute", "", "LimbNode"], "TypeFlags: \"Skeleton\"\n", Some((self.count, "")));
        }
        ids
    }

    /// Of the joints with these `ids`.
    pub fn take(&mut self, name: &str, ids: &[usize], capture: &Capture) {
        let stack = self.add(["AnimationStack", name, ""], "", None);
        let (layer, back) = (
            self.add(["AnimationLayer", "", ""], "", Some((stack, ""))),
            Quat::from_rotation_vector(-PRE_ROTATION),
        );
        let frames = || (0..capture.frames()).map(|frame| capture.local(frame));
        let times: Vec<f64> =
            (0..capture.frames()).map(|frame| frame as f64 * f64::from(capture.frame_time)).collect();
        self.curves(
            layer,
            (ids[0], "Lcl Translation"),
            &times,
            &frames().map(|pose| converted(pose[0].position)).collect::<Vec<_>>(),
        );
        for (joint, &id) in ids.iter().enumerate() {
            self.curves(
                layer,
                (id, "Lcl Rotation"),
                &times,
                &frames().map(|pose| degrees(back * pose[joint].rotation)).collect::<Vec<_>>(),
            );
        }
    }

    fn curves(&mut self, layer: usize, property: (usize, &str), times: &[f64], values: &[[f32; 3]]) {
        let node = self.add(["AnimationCurveNode", "", ""], "", Some((layer, "")));
        self.connect(node, property);
        for (axis, name) in ["d|X", "d|Y", "d|Z"].into_iter().enumerate() {
            let body = [
                array("KeyTime", times.iter().map(|seconds| (seconds * SECOND) as i64)),
                array("KeyValueFloat", values.iter().map(|value| value[axis])),
                // All are linear.
                array("KeyAttrFlags", [4]),
                array("KeyAttrDataFloat", [0; 4]),
                array("KeyAttrRefCount", [times.len()]),
            ];
            self.add(["AnimationCurve", "", ""], &body.concat(), Some((node, name)));
        }
    }

    /// Returns the ids of its node and of its geometry.
    pub fn mesh(&mut self, name: &str, points: &[Vec3], polygons: &[&[u16]]) -> [usize; 2] {
        let corners = polygons.iter().flat_map(|own| {
            own.iter()
                .enumerate()
                .map(|(at, &corner)| if at + 1 == own.len() { !i32::from(corner) } else { corner.into() })
        });
        let node = self.add(["Model", name, "Mesh"], "", Some((0, "")));
        let body = array("Vertices", points.iter().copied().flat_map(converted))
            + &array("PolygonVertexIndex", corners);
        [node, self.add(["Geometry", name, "Mesh"], &body, Some((node, "")))]
    }

    /// A doll, whose texture is a `file`. Returns the ids of its joints.
    pub fn character(&mut self, Build { joints, vertices, triangles }: &Build, file: &str) -> Vec<usize> {
        let bone = |(index, (name, parent, at)): (usize, &(String, usize, Vec3))| {
            (
                name.clone(),
                (index > 0).then_some(*parent),
                if index > 0 { *at - joints[*parent].2 } else { *at },
            )
        };
        let ids = self.skeleton(joints.iter().enumerate().map(bone));
        let (points, corners): (Vec<Vec3>, _) =
            (vertices.iter().map(|vertex| vertex.0).collect(), triangles.concat());
        let [node, geometry] = self.mesh("body", &points, &corners.chunks(3).collect::<Vec<_>>());
        let material = self.add(["Material", "cloth", ""], "ShadingModel: \"phong\"\n", Some((node, "")));
        self.add(
            ["Texture", "", ""],
            &format!("RelativeFilename: \"{file}\"\n"),
            Some((material, "DiffuseColor")),
        );
        let skin = self.add(["Deformer", "", "Skin"], "", Some((geometry, "")));
        for (joint, &id) in ids.iter().enumerate() {
            let share = |(_, joints, shares): &(Vec3, [u8; 4], [f32; 4])| -> f32 {
                joints
                    .iter()
                    .zip(shares)
                    .filter(|(own, _)| usize::from(**own) == joint)
                    .map(|(_, share)| share)
                    .sum()
            };
            let moved = |at: Vec3| glam::Mat4::from_translation(converted(at).into()).to_cols_array();
            let body = [
                array("Indexes", 0..vertices.len()),
                array("Weights", vertices.iter().map(share)),
                array("Transform", moved(-joints[joint].2)),
                array("TransformLink", moved(joints[joint].2)),
            ];
            let cluster = self.add(["Deformer", "", "Cluster"], &body.concat(), Some((skin, "")));
            self.connect(id, (cluster, ""));
        }
        ids
    }

    /// It looks along +X, with a field of view of so many `degrees` from top to bottom, and goes `from` one point `to`
    /// another in a second.
    pub fn camera(&mut self, from: Vec3, to: Vec3, degrees: f32) {
        let node = self.add(
            ["Model", "shot", "Camera"],
            &properties([("Lcl Rotation", [90.0, 0.0, 0.0])]),
            Some((0, "")),
        );
        let lens = format!(
            "Properties70: {{\nP: \"ApertureMode\", \"enum\", \"\", \"\", 2\nP: \"FieldOfView\", \"Number\", \"\", \"A\", {degrees}\n}}\n"
        );
        self.add(["NodeAttribute", "", "Camera"], &lens, Some((node, "")));
        let stack = self.add(["AnimationStack", "move", ""], "", None);
        let layer = self.add(["AnimationLayer", "", ""], "", Some((stack, "")));
        self.curves(layer, (node, "Lcl Translation"), &[0.0, 1.0], &[from, to].map(converted));
    }

    pub fn text(&self) -> String {
        let axes = [
            ("UpAxis", 2),
            ("UpAxisSign", 1),
            ("FrontAxis", 1),
            ("FrontAxisSign", -1),
            ("CoordAxis", 0),
            ("CoordAxisSign", 1),
            ("UnitScaleFactor", 1),
        ];
        let settings = axes
            .map(|(name, value)| format!("P: \"{name}\", \"int\", \"Integer\", \"\", {value}\n"))
            .concat();
        let Self { objects, connections, .. } = self;
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nGlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\n\
             Objects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
        )
    }
}
