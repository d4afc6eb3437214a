//! Sets made of boxes, as an artist blocks one out: unwelded, overlapping, and wound either way.

use std::fmt::Write;

/// An OBJ file, turned by an angle about Y.
#[derive(Clone, Default)]
pub struct Blocks {
    pub obj: String,
    angle: f32,
    count: usize,
}

impl Blocks {
    pub fn turned(angle: f32) -> Self {
        Self { angle, ..Self::default() }
    }

    fn turn(&self, [x, z]: [f32; 2]) -> [f32; 2] {
        let (sine, cosine) = self.angle.sin_cos();
        [x * cosine + z * sine, z * cosine - x * sine]
    }

    pub fn with(mut self, name: &str, [x, y, z]: [[f32; 2]; 3]) -> Self {
        writeln!(self.obj, "o {name}").unwrap();
        for corner in 0..8 {
            let [east, south] = self.turn([x[corner & 1], z[corner >> 2]]);
            writeln!(self.obj, "v {east} {} {south}", y[corner >> 1 & 1]).unwrap();
        }
        for mut face in [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]] {
            if self.count.is_multiple_of(2) {
                face.reverse();
            }
            writeln!(self.obj, "f {}", face.map(|corner: i32| (corner - 8).to_string()).join(" ")).unwrap();
        }
        self.count += 1;
        self
    }

    /// Between two landings of 10 m, up from the origin along Z. Its treads are open, and have nosings.
    pub fn flight(self, width: f32, [riser, going]: [f32; 2], risers: u8) -> Self {
        let across = [-0.5 * width, 0.5 * width];
        (1..=risers).fold(self.with("foot", [across, [-0.2, 0.0], [-10.0, 1.0]]), |blocks, step| {
            let (top, back) = (riser * f32::from(step), going * f32::from(step));
            let far = if step == risers { back + 10.0 } else { back + 0.02 };
            blocks.with("tread", [across, [top - 0.05, top], [back - going, far]])
        })
    }

    /// A rectangle, as a scene has it.
    pub fn area(&self, x: [f32; 2], z: [f32; 2]) -> String {
        let corners = [[x[0], z[0]], [x[1], z[0]], [x[1], z[1]], [x[0], z[1]]];
        format!("{{ polygon = {:?} }}", corners.map(|corner| self.turn(corner)))
    }
}
