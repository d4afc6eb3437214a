//! What is painted on the ground, as an image of distances that stays sharp however close the camera comes.

use rayon::prelude::*;

use crate::camera::Size;
use crate::math::Vec2;
use crate::stage::Stage;
use crate::world::obstacles::{Footprint, Obstacle, Obstacles, Style};
use crate::world::{Field, Region};

/// Metres across a texel, unless the field would then need more than [`MAX_TEXELS`] along a side.
const FINEST: f32 = 0.05;
const MAX_TEXELS: f32 = 1024.0;

pub struct Marks {
    /// What the image covers. Nothing is marked near its rim.
    pub area: Field,
    /// The metres outside at which a channel is full. It is empty as far inside.
    pub reach: f32,
    pub size: Size,
    /// The distances to obstacles, goals and exits.
    pub texels: Vec<[u8; 4]>,
}

impl Marks {
    pub fn of(stage: &Stage) -> Self {
        if stage.venue.is_some() {
            return Self::new(stage.field, &Obstacles::default(), Default::default());
        }
        let regions = |exits: bool| {
            stage
                .goals
                .iter()
                .filter(|goal| goal.is_exit == exits)
                .flat_map(|goal| goal.regions.clone())
                .collect()
        };
        Self::new(stage.field, &stage.obstacles, [false, true].map(regions))
    }

    fn new(field: Field, obstacles: &Obstacles, [goals, exits]: [Vec<Region>; 2]) -> Self {
        let outlined = |regions: Vec<Region>| {
            let solid = |region| Obstacle {
                footprint: Footprint::Solid(region),
                height: 0.0,
                style: Style::Stone,
                floor: [0.0; 2],
            };
            Obstacles::new(regions.into_iter().map(solid).collect(), Vec::new())
        };
        let layers = [obstacles, &outlined(goals), &outlined(exits)];
        let corners = layers.iter().filter_map(|layer| layer.bounds()).flat_map(|bounds| bounds.corners());
        let Some(marked) = Field::around(corners.map(|corner| field.nearest(corner))) else {
            return Self {
                area: field,
                reach: 1.0,
                size: Size { width: 1, height: 1 },
                texels: vec![[255; 4]],
            };
        };
        let texel = (2.0 * marked.half_size.x.max(marked.half_size.z) / MAX_TEXELS).max(FINEST);
        let reach = (2.0 * texel).max(1.0);
        let area = marked.grown(2.0 * reach);
        let [width, height] =
            [area.half_size.x, area.half_size.z].map(|half| (2.0 * half / texel).ceil() as u32);
        let distances = |index: u32| {
            let across = |texel: u32, count: u32| (2 * texel + 1) as f32 / count as f32 - 1.0;
            let (x, z) = (across(index % width, width), across(index / width, height));
            let at = area.centre + Vec2::new(x * area.half_size.x, z * area.half_size.z);
            let channel =
                |layer: &Obstacles| (128.0 + 127.5 * layer.on(0.0).clearance(at, reach) / reach) as u8;
            let [obstacle, goal, exit] = layers.map(channel);
            if area.clearance(at) < texel { [255; 4] } else { [obstacle, goal, exit, 255] }
        };
        let texels = (0..width * height).into_par_iter().map(distances).collect();
        Self { area, reach, size: Size { width, height }, texels }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exit_is_marked_where_it_is_and_an_open_field_costs_one_texel() {
        let (field, open) =
            (Field::between(Vec2::new(90.0, 0.0), Vec2::new(130.0, 20.0)), Obstacles::default());
        assert_eq!(Marks::new(field, &open, Default::default()).texels.len(), 1);
        let exit = Region::rectangle(Vec2::new(100.0, 4.0), Vec2::new(104.0, 6.0));
        let Marks { area, size, texels, .. } = Marks::new(field, &open, [Vec::new(), vec![exit.clone()]]);
        let inside = texels.iter().filter(|[_, _, exit, _]| *exit < 128).count() as f32;
        assert!((inside / (size.width * size.height) as f32 * area.area() - exit.area()).abs() < 0.2);
        assert_eq!(area.centre, exit.bounds().centre);
        assert!(texels.iter().all(|texel| texel[..2] == [255; 2]));
    }
}
