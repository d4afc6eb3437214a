//! The terrain cut into a quadtree of tiles: its own grid near the eye, every 2ⁿth point of it farther off.

use glam::Vec3;

use crate::camera::{Camera, FIELD_OF_VIEW, Frustum, Size, drawn_height};
use crate::math::Vec2;
use crate::world::Terrain;

/// Cells along a side of a tile.
const CELLS: i32 = 24;
/// Points along a side, with one at each end that hangs down to hide the crack beside a coarser tile.
const POINTS: i32 = CELLS + 3;
/// A tile is split while the eye is within this many of its widths, with the usual lens.
const SPLIT_WITHIN: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    /// The first grid point.
    column: i32,
    row: i32,
    /// Grid points from one of the tile's to the next.
    stride: i32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct GroundVertex {
    position: Vec3,
    slope: [f32; 2],
}

/// The lowest and highest ground.
#[derive(Clone, Copy, Debug)]
pub struct Relief {
    pub low: f32,
    pub high: f32,
}

impl Relief {
    pub fn of(terrain: &Terrain) -> Self {
        let extreme = |pick: fn(f32, f32) -> f32| terrain.heights.iter().reduce(pick).unwrap_or_default();
        Self { low: extreme(f32::min), high: extreme(f32::max) }
    }
}

impl Tile {
    /// The tiles that cover what the `camera` sees, each place once.
    pub fn visible(terrain: &Terrain, relief: Relief, camera: &Camera, size: Size) -> Vec<Self> {
        let (eye, range, frustum) = (camera.eye, camera.range(), Frustum::new(camera.world_to_clip(size)));
        // A long lens shows far feet large, and they must not sink into a coarse tile.
        let split_within = SPLIT_WITHIN * (FIELD_OF_VIEW / camera.field_of_view).max(1.0);
        let stride =
            ((range / terrain.spacing / CELLS as f32).clamp(1.0, 1e6) as u32).next_power_of_two() as i32;
        let span = stride * CELLS;
        let around = |metres: f32| {
            let middle = (metres / terrain.spacing / span as f32).floor() as i32;
            (middle - 1..=middle + 1).map(move |index| index * span)
        };
        let mut open: Vec<Self> = around(eye.z - terrain.origin.z)
            .flat_map(|row| around(eye.x - terrain.origin.x).map(move |column| Self { column, row, stride }))
            .collect();
        let mut tiles = Vec::new();
        while let Some(tile) = open.pop() {
            let width = (tile.stride * CELLS) as f32 * terrain.spacing;
            let half_size = 0.5 * Vec3::new(width, relief.high - relief.low, width);
            let corner = tile.point(terrain, 0, 0);
            let centre = Vec3::new(corner.x, relief.low, corner.z) + half_size;
            let distance = ((eye - centre).abs() - half_size).max(Vec3::ZERO).length();
            if distance > range || !frustum.meets(centre, half_size) {
                continue;
            }
            if tile.stride > 1 && distance < split_within * width {
                open.extend(tile.quarters());
            } else {
                tiles.push(tile);
            }
        }
        tiles
    }

    fn quarters(self) -> [Self; 4] {
        let stride = self.stride / 2;
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| Self {
            column: self.column + x * stride * CELLS,
            row: self.row + z * stride * CELLS,
            stride,
        })
    }

    fn point(self, terrain: &Terrain, x: i32, z: i32) -> Vec2 {
        let steps = Vec2::new((self.column + x * self.stride) as f32, (self.row + z * self.stride) as f32);
        terrain.origin + steps * terrain.spacing
    }

    pub fn vertices(self, terrain: &Terrain) -> Vec<GroundVertex> {
        let cell = self.stride as f32 * terrain.spacing;
        let height = |x: i32, z: i32| drawn_height(terrain, self.point(terrain, x, z));
        let vertex = |index: i32| {
            let (column, row) = (index % POINTS - 1, index / POINTS - 1);
            let (x, z) = (column.clamp(0, CELLS), row.clamp(0, CELLS));
            let rise = [height(x + 1, z) - height(x - 1, z), height(x, z + 1) - height(x, z - 1)];
            // A cliff can open a crack as tall as itself.
            let depth = || {
                let beside = [(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)];
                0.5 * cell
                    + beside.map(|other| (height(other.0, other.1) - height(x, z)).abs()).iter().sum::<f32>()
            };
            let skirt = if (x, z) == (column, row) { 0.0 } else { depth() };
            let at = self.point(terrain, x, z);
            GroundVertex {
                position: Vec3::new(at.x, height(x, z) - skirt, at.z),
                slope: rise.map(|rise| rise / (2.0 * cell)),
            }
        };
        (0..POINTS * POINTS).map(vertex).collect()
    }

    /// The corners of the triangles, which are the same for every tile.
    pub fn indices() -> Vec<u16> {
        let corners = [0, POINTS, 1, 1, POINTS, POINTS + 1];
        (0..POINTS * (POINTS - 1))
            .filter(|index| index % POINTS < POINTS - 1)
            .flat_map(|index| corners.map(|corner| (index + corner) as u16))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::ridges;

    const EYE: Vec3 = Vec3::new(3.0, 2.0, 7.0);
    const SIZE: Size = Size { width: 1600, height: 900 };
    const CAMERA: Camera = Camera { eye: EYE, focus: Vec3::ZERO, field_of_view: 0.6, roll: 0.0 };

    fn seen(terrain: &Terrain) -> Vec<Tile> {
        Tile::visible(terrain, Relief::of(terrain), &CAMERA, SIZE)
    }

    #[test]
    fn each_place_in_the_picture_is_in_one_tile_and_near_places_are_on_the_terrains_own_grid() {
        let terrain = ridges();
        let tiles = seen(&terrain);
        assert!(tiles.len() < 100, "{}", tiles.len());
        for step in 0..400 {
            let ray = (CAMERA.focus - EYE).with_y(0.0).normalize().rotate_y(0.4 * (step as f32).sin());
            let far = 5.0 + step as f32 * 0.7;
            let at = EYE + ray * far;
            let holds = |tile: &&Tile| {
                let (low, high) = (tile.point(&terrain, 0, 0), tile.point(&terrain, CELLS, CELLS));
                (low.x..high.x).contains(&at.x) && (low.z..high.z).contains(&at.z)
            };
            let holders: Vec<_> = tiles.iter().filter(holds).collect();
            assert!(holders.len() == 1 && (far > 14.0 || holders[0].stride == 1), "{holders:?} at {far} m");
        }
    }

    #[test]
    fn a_long_lens_sees_the_terrains_own_grid_from_afar() {
        let (terrain, far) =
            (ridges(), Camera { eye: Vec3::new(0.0, 20.0, 100.0), field_of_view: 0.04, ..CAMERA });
        let tiles = Tile::visible(&terrain, Relief::of(&terrain), &far, SIZE);
        assert!((1..100).contains(&tiles.len()) && tiles.iter().all(|tile| tile.stride == 1), "{tiles:?}");
    }

    #[test]
    fn the_drawn_ground_is_the_ground_that_feet_stand_on() {
        let terrain = ridges();
        let vertices = Tile { column: 96, row: 48, stride: 1 }.vertices(&terrain);
        for (x, z) in [(0, 0), (5, 17), (CELLS, CELLS)] {
            let drawn = vertices[((z + 1) * POINTS + x + 1) as usize].position;
            let (column, row) = (96 + x as usize, 48 + z as usize);
            assert_eq!(Vec2::new(drawn.x, drawn.z), terrain.point(column, row));
            assert!((drawn.y - terrain.heights[row * terrain.columns + column]).abs() < 1e-5);
        }
    }

    #[test]
    fn skirts_close_the_gap_between_a_tile_and_a_coarser_neighbour() {
        let terrain = ridges();
        for stride in [1, 2, 4, 8] {
            let edge = |stride: i32, row: i32, z: i32, x: i32| {
                Tile { column: 0, row, stride }.vertices(&terrain)[(z * POINTS + x + 1) as usize].position.y
            };
            for x in (1..CELLS).step_by(2) {
                let fine = |z: i32| edge(stride, 0, z, x);
                let coarse = |z: i32| {
                    [x / 2, x / 2 + 1]
                        .map(|x| edge(2 * stride, -2 * stride * CELLS, z, x))
                        .iter()
                        .sum::<f32>()
                        / 2.0
                };
                assert!(fine(0) < coarse(POINTS - 2) && coarse(POINTS - 1) < fine(1));
            }
        }
    }
}
