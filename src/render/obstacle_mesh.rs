//! Walls and obstacles as triangles: each is a profile swept round an outline, and a lid.

use std::f32::consts::TAU;

use Material::{Blocks, Coping, Lawn, Spray, Water};
use glam::Vec3;

use crate::anim::Ground;
use crate::camera::to_glam;
use crate::math::Vec2;
use crate::world::obstacles::{Footprint, Obstacle, Style, Wall};
use crate::world::{Field, Region};

/// Metres that everything is sunk, so that no gap opens where the ground dips or is drawn coarsely.
const FOOTING: f32 = 0.5;
/// Metres by which a coping overhangs, and its depth.
const LIP: f32 = 0.025;
const COPING: f32 = 0.08;
/// The most times that a straight wall bends to follow the ground.
const MAX_BENDS: f32 = 64.0;

/// In the order of `COLOURS` in the shader.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Material {
    Blocks,
    Coping,
    Water,
    Spray,
    Lawn,
}

/// `Vertex` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct MasonryVertex {
    position: Vec3,
    normal: Vec3,
    /// Metres along the outline and over its base. On a lid, from its middle.
    pattern: [f32; 2],
    material: u32,
}

/// A point of a profile: metres out from the outline and up from its base, and what leads to it from the last.
type Moulding = (f32, f32, Material);

/// Three vertices to a triangle.
pub fn triangles(obstacle: &Obstacle, terrain: &dyn Ground) -> Vec<MasonryVertex> {
    let mut mason = Mason { terrain, vertices: Vec::new() };
    match &obstacle.footprint {
        // The mark on the ground shows it.
        _ if obstacle.height == 0.0 => {}
        Footprint::Wall(wall) => mason.wall(wall, obstacle.height),
        Footprint::Solid(region) => mason.solid(region, obstacle.height, obstacle.style),
    }
    mason.vertices
}

struct Mason<'a> {
    terrain: &'a dyn Ground,
    vertices: Vec<MasonryVertex>,
}

impl Mason<'_> {
    fn wall(&mut self, wall: &Wall, height: f32) {
        let (faces, terrain) = (wall.faces(), self.terrain);
        let ground = |[left, right]: [Vec2; 2]| terrain.height(left.mix(right, 0.5));
        let standing = |pair: [Vec2; 2]| pair.map(|point| to_glam(point.at_height(ground(pair))));
        for &[from, to] in faces.array_windows() {
            let at = |share: f32| [0, 1].map(|side| from[side].mix(to[side], share));
            let metres = (to[0] - from[0]).length().ceil().clamp(1.0, MAX_BENDS);
            let is_level = (1..=metres as u32).all(|step| ground(at(step as f32 / metres)) == ground(from));
            let pieces = if is_level { 1.0 } else { metres };
            for piece in 0..pieces as u32 {
                let [near, far] = [piece, piece + 1].map(|end| standing(at(end as f32 / pieces)));
                self.sweep(&[near[0], far[0], far[1], near[1]], false, &block(height, FOOTING));
            }
        }
        if !wall.is_ring() {
            // A pier at each end makes a gate of every gap. It is flush with the end, so the gap stays true.
            let last = wall.points.len() - 1;
            for [end, next] in [[0, 1], [last, last - 1]].map(|pair| pair.map(|index| wall.points[index])) {
                let (along, width) = ((next - end).normalized(), wall.thickness + 4.0 * LIP);
                let (half, front) = (along.left() * (0.5 * width), end - along * 0.005);
                let back = end + along * width.min(0.5 * (next - end).length());
                let corners = [front + half, back + half, back - half, front - half];
                let outline = corners.map(|corner| to_glam(corner.at_height(terrain.height(end))));
                self.sweep(&outline, false, &block(height + 2.0 * COPING, FOOTING));
            }
        }
    }

    /// Its top is level, and clears the highest ground round it.
    fn solid(&mut self, region: &Region, height: f32, style: Style) {
        let (outline, is_round) = match region {
            Region::Rectangle(field) => (field.corners().to_vec(), false),
            Region::Polygon(corners) => (corners.clone(), false),
            &Region::Circle { centre, radius } => (circle(centre, radius), true),
        };
        let ends = outline.iter().zip(outline.iter().cycle().skip(1));
        let round_about =
            ends.flat_map(|(&from, &to)| (0..8).map(move |eighth| from.mix(to, eighth as f32 / 8.0)));
        let grounds = round_about.map(|point| self.terrain.height(point));
        let (low, base) = grounds.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        let Field { centre, half_size } = region.bounds();
        let breadth = half_size.x.min(half_size.z).min(region.area() / half_size.length() / 2.0);
        let (rim, filled) = ((0.2 * breadth).min(0.35), height - (0.5 * height).min(0.1));
        let mut profile = block(height, base - low + FOOTING);
        let filling = match style {
            Style::Stone => None,
            Style::Planter => Some(Lawn),
            Style::Fountain => Some(Water),
        };
        if let Some(filling) = filling {
            profile.extend([(-rim, height, Coping), (-rim, filled, Coping), (-rim, filled, filling)]);
        }
        self.sweep(&raised(&outline, base), is_round, &profile);
        if style == Style::Fountain && region.contains(centre) {
            self.fountain(centre, base + filled, breadth.min(3.5));
        }
    }

    /// Two bowls on a stem, with a jet that spills from one to the next. `size` is the basin's radius.
    fn fountain(&mut self, centre: Vec2, water: f32, size: f32) {
        #[rustfmt::skip]
        const STONE: [Moulding; 18] = [
            (0.2, 0.0, Coping), (0.2, 0.04, Coping), (0.11, 0.07, Coping), (0.075, 0.14, Coping),
            (0.09, 0.24, Coping), (0.3, 0.29, Coping), (0.42, 0.36, Coping), (0.42, 0.38, Coping),
            (0.39, 0.38, Coping), (0.07, 0.375, Water), (0.04, 0.45, Coping), (0.05, 0.58, Coping),
            (0.15, 0.61, Coping), (0.21, 0.66, Coping), (0.21, 0.675, Coping), (0.19, 0.675, Coping),
            (0.02, 0.67, Water), (0.02, 0.72, Coping),
        ];
        let fall = |(from, top): (f32, f32), (to, bottom): (f32, f32)| {
            let shares = (0..=6).rev().map(|step| step as f32 / 6.0);
            shares.map(|t| (from + (to - from) * t, top + (bottom - top) * t * t, Spray)).collect::<Vec<_>>()
        };
        let sprays = [
            fall((0.42, 0.38), (0.52, 0.0)),
            fall((0.21, 0.675), (0.28, 0.375)),
            fall((0.0, 0.95), (0.1, 0.67)),
        ];
        let outline = raised(&circle(centre, size), water);
        for profile in sprays.iter().map(Vec::as_slice).chain([&STONE[..]]) {
            let sized =
                profile.iter().map(|&(radius, up, material)| ((radius - 1.0) * size, up * size, material));
            self.sweep(&outline, true, &sized.collect::<Vec<_>>());
        }
    }

    /// `outline` has the open ground on its left. The lid is of the last moulding's material.
    fn sweep(&mut self, outline: &[Vec3], is_round: bool, profile: &[Moulding]) {
        let count = outline.len();
        let outward = |side: usize| {
            Vec3::Y.cross(outline[(side + 1) % count] - outline[side % count]).normalize_or_zero()
        };
        let mitre = |corner: usize| {
            let (before, after) = (outward(corner + count - 1), outward(corner));
            if is_round {
                (before + after).normalize_or_zero()
            } else {
                (before + after) / (1.0 + before.dot(after)).max(0.2)
            }
        };
        let place = |corner: usize, (out, up, _): Moulding| {
            outline[corner % count] + mitre(corner) * out + Vec3::Y * up
        };
        for (side, &[low, high]) in
            (0..count).flat_map(|side| profile.array_windows().map(move |pair| (side, pair)))
        {
            let vertex = |(corner, moulding): (usize, Moulding)| {
                let (position, facing) =
                    (place(corner, moulding), if is_round { mitre(corner) } else { outward(side) });
                let along = if is_round {
                    corner as f32 * outline[0].distance(outline[1])
                } else {
                    position.dot(facing.cross(Vec3::Y))
                };
                let normal = (facing * (high.1 - low.1) + Vec3::Y * (low.0 - high.0)).normalize_or(Vec3::Y);
                MasonryVertex { position, normal, pattern: [along, moulding.1], material: high.2 as u32 }
            };
            let quad = [(side, low), (side + 1, low), (side + 1, high), (side, high)].map(vertex);
            self.vertices.extend([0, 1, 2, 0, 2, 3].map(|corner| quad[corner]));
        }
        let top = profile[profile.len() - 1];
        if top.2 != Spray {
            self.lid(&(0..count).map(|corner| place(corner, top)).collect::<Vec<_>>(), top.2);
        }
    }

    fn lid(&mut self, outline: &[Vec3], material: Material) {
        let middle = outline.iter().sum::<Vec3>() / outline.len() as f32;
        let flat = |point: Vec3| [point.x - middle.x, point.z - middle.z];
        let mut corners: Vec<u32> = Vec::new();
        earcut::Earcut::new().earcut(outline.iter().copied().map(flat), &[], &mut corners);
        self.vertices.extend(corners.into_iter().map(|corner| outline[corner as usize]).map(|position| {
            MasonryVertex { position, normal: Vec3::Y, pattern: flat(position), material: material as u32 }
        }));
    }
}

/// Coursed blocks under a coping with a chamfered edge.
fn block(height: f32, footing: f32) -> Vec<Moulding> {
    let under = height - COPING;
    vec![
        (0.0, -footing, Blocks),
        (0.0, under, Blocks),
        (LIP, under, Coping),
        (LIP, height - LIP, Coping),
        (0.0, height, Coping),
    ]
}

fn circle(centre: Vec2, radius: f32) -> Vec<Vec2> {
    let sides = (32.0 * radius.sqrt()).clamp(16.0, 128.0).round();
    (0..sides as u32).map(|side| centre + Vec2::from_yaw(-TAU * side as f32 / sides) * radius).collect()
}

fn raised(outline: &[Vec2], height: f32) -> Vec<Vec3> {
    outline.iter().map(|point| to_glam(point.at_height(height))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::camera::ground_below;
    use crate::testing::ridges;
    use crate::world::Terrain;
    use crate::world::obstacles::Obstacles;

    #[test]
    fn a_wall_keeps_its_height_over_hills() {
        let (terrain, ends) = (ridges(), vec![Vec2::new(-20.0, -3.0), Vec2::new(20.0, 9.0)]);
        let footprint = Footprint::Wall(Wall::new(ends, 0.2).unwrap());
        let vertices =
            triangles(&Obstacle { footprint, height: 1.0, style: Style::Stone, floor: [0.0; 2] }, &terrain);
        for triangle in vertices.chunks(3).filter(|triangle| triangle[0].normal == Vec3::Y) {
            let middle = triangle.iter().map(|vertex| vertex.position).sum::<Vec3>() / 3.0;
            assert!((0.9..1.25).contains(&(middle.y - ground_below(&terrain, middle))), "{middle}");
        }
        assert!(vertices.len() > 1000);
    }

    #[test]
    fn what_is_drawn_is_what_is_in_the_way_and_faces_the_open() {
        let corners = [[0.0, 0.0], [0.0, 6.0], [2.0, 6.0], [2.0, 2.0], [6.0, 2.0], [6.0, 0.0]];
        let corners = corners.map(|[x, z]| Vec2::new(x, z)).to_vec();
        let terrain = Terrain::level(Field::holding(1, 1.0));
        for footprint in [
            Footprint::Wall(Wall::new(corners.clone(), 0.3).unwrap()),
            Footprint::Solid(Region::polygon(corners).unwrap()),
            Footprint::Solid(Region::Circle { centre: Vec2::ZERO, radius: 3.0 }),
        ] {
            let obstacles = Obstacles::new(
                vec![Obstacle { footprint, height: 1.0, style: Style::Fountain, floor: [0.0; 2] }],
                Vec::new(),
            );
            let clearance = |point: Vec3| obstacles.on(0.0).clearance(Vec2::new(point.x, point.z), 1.0);
            for triangle in triangles(&obstacles.built()[0], &terrain).chunks(3) {
                let middle = triangle.iter().map(|vertex| vertex.position).sum::<Vec3>() / 3.0;
                assert!(clearance(middle) < 0.1, "{middle}");
                let is_outer_face = triangle[0].material == Blocks as u32 && clearance(middle).abs() < 0.01;
                assert!(!is_outer_face || clearance(middle + triangle[0].normal * 0.05) > -0.01, "{middle}");
            }
        }
    }
}
