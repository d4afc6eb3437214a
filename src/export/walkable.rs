//! The ground that the crowd can reach, as WKT in the axes of its trajectories.

use std::io::{self, Write};

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use crate::math::Vec2;
use crate::stage::Stage;
use crate::world::Segment;
use crate::world::obstacles::Footprint;

pub const FILE: &str = "walkable.wkt";

type Ring = Vec<[f64; 2]>;

/// Each part in which someone starts. The floors of a set are seen from above, one over another.
pub fn write(stage: &Stage, out: &mut dyn Write) -> io::Result<()> {
    let ring = |outline: &[Vec2]| -> Ring { outline.iter().map(|at| [at.x.into(), at.z.into()]).collect() };
    let obstacles = &stage.obstacles;
    let mut ground: Vec<Ring> = obstacles
        .brinks()
        .iter()
        .map(|brink| ring(&Vec::from_iter(brink.iter().map(|at| at.flat()))))
        .collect();
    if ground.is_empty() {
        ground.push(ring(&stage.field.corners()));
    }
    let built = obstacles.built().iter().flat_map(|obstacle| match &obstacle.footprint {
        Footprint::Wall(wall) => wall.outlines(),
        Footprint::Solid(region) => vec![region.outline()],
    });
    let solids: Vec<Ring> =
        built.chain(obstacles.rough().iter().cloned()).map(|outline| ring(&outline)).collect();
    let mut parts = ground.overlay(&solids, OverlayRule::Difference, FillRule::NonZero);
    parts.retain(|rings| {
        let outlines: Vec<Vec<Vec2>> = rings
            .iter()
            .map(|ring| ring.iter().map(|&[x, z]| Vec2::new(x as f32, z as f32)).collect())
            .collect();
        let sides = || outlines.iter().flat_map(|outline| Segment::ring(outline));
        stage
            .cast
            .iter()
            .any(|member| sides().map(|side| side.winding(member.start.position)).sum::<i32>() != 0)
    });

    let corner = |&[x, z]: &[f64; 2]| format!("{:.4} {:.4}", x - stage.offset[0], stage.offset[2] - z);
    let closed =
        |ring: &Ring| format!("({})", Vec::from_iter(ring.iter().chain(ring.first()).map(corner)).join(", "));
    let polygons: Vec<String> = parts
        .iter()
        .map(|rings| format!("(\n{}\n)", Vec::from_iter(rings.iter().map(closed)).join(",\n")))
        .collect();
    match &polygons[..] {
        [polygon] => writeln!(out, "POLYGON {polygon}"),
        _ => writeln!(out, "MULTIPOLYGON (\n{}\n)", polygons.join(",\n")),
    }
}
