use proptest::prelude::*;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::obstacles::{Footprint, Obstacle, Obstacles, Style, Wall};
use super::*;
use crate::math::{Real, Vec2};
use crate::testing::seeded;

pub fn at(x: f32, z: f32) -> Vec2 {
    Vec2::new(x, z)
}

fn points(pairs: &[[f32; 2]]) -> Vec<Vec2> {
    pairs.iter().map(|&[x, z]| at(x, z)).collect()
}

fn wall(pairs: &[[f32; 2]]) -> Footprint {
    Footprint::Wall(Wall::new(points(pairs), 0.2).unwrap())
}

fn circle(x: f32, z: f32, radius: f32) -> Region {
    Region::Circle { centre: at(x, z), radius }
}

fn obstacles(footprints: impl IntoIterator<Item = Footprint>) -> Obstacles {
    let built = footprints.into_iter().map(|footprint| Obstacle {
        footprint,
        height: 1.0,
        style: Style::Stone,
        floor: [0.0; 2],
    });
    Obstacles::new(built.collect(), Vec::new())
}

const ELL: [[f32; 2]; 6] = [[0.0, 0.0], [4.0, 0.0], [4.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
const FIELD: Field = Field { centre: Vec2::ZERO, half_size: Vec2::new(10.0, 10.0) };

fn route(obstacles: &Obstacles, goals: &[Region]) -> Route {
    route_over(FIELD, obstacles, goals).unwrap()
}

pub fn route_over(field: Field, obstacles: &Obstacles, goals: &[Region]) -> crate::error::Result<Route> {
    let zones: Vec<_> = goals.iter().map(|region| Zone { region: region.clone(), y: None }).collect();
    Ok(Router::new(field, obstacles, &Floors::single(field).into(), 1)?.route(&zones))
}

/// A wall across the field, with a door in the middle.
fn door(width: f32) -> Obstacles {
    obstacles([-1.0, 1.0].map(|side| wall(&[[0.0, side * 0.5 * width], [0.0, side * 10.0]])))
}

/// The places of a point that does just as the route says, to the goal.
pub fn follow(route: &Route, start: Vec2) -> Vec<Vec2> {
    let step = |&at: &Vec2| {
        (!route.has_arrived(at.at_height(0.0)))
            .then(|| at + route.lead(at.at_height(0.0)).unwrap().direction * 0.02)
    };
    let path: Vec<Vec2> = std::iter::successors(Some(start), step).take(5000).collect();
    assert!(
        route.has_arrived(path[path.len() - 1].at_height(0.0)),
        "from {start:?}, stuck at {:?}",
        path.last()
    );
    path
}

#[test]
fn a_polygon_is_the_same_in_either_winding() {
    let backwards = points(&ELL).into_iter().rev().chain([at(0.0, 3.0)]).collect();
    let ell = Region::polygon(points(&ELL)).unwrap();
    assert_eq!(Region::polygon(backwards).unwrap(), ell);
    assert_eq!(ell.area(), 6.0);
    assert!(ell.contains(at(0.5, 1.0)) && !ell.contains(at(2.0, 2.0)) && !ell.contains(at(-1.0, 1.0)));
    assert_eq!(ell.nearest(at(3.0, 2.0)), at(3.0, 1.0));
}

#[test]
fn shapes_that_are_not_shapes_are_refused() {
    let refusal = |pairs: &[[f32; 2]]| Region::polygon(points(pairs)).unwrap_err().to_string();
    assert!(refusal(&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]]).contains("itself at [1.00, 1.00]"));
    assert!(refusal(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]).contains("no area"));
    assert!(refusal(&[]).contains("not 0"));
    assert!(Wall::new(points(&[[1.0, 1.0]; 2]), 0.2).unwrap_err().to_string().contains("not 1"));
}

#[test]
fn samples_fill_a_region_evenly() {
    let (ell, mut random) = (Region::polygon(points(&ELL)).unwrap(), Xoshiro256PlusPlus::seed_from_u64(1));
    let samples: Vec<Vec2> = (0..3000).map(|_| ell.sample(&mut random)).collect();
    assert!(samples.iter().all(|&sample| ell.contains(sample)));
    assert!((920..1080).contains(&samples.iter().filter(|sample| sample.z > 1.0).count()));
}

#[test]
fn a_door_is_as_wide_as_the_gap_between_its_walls() {
    let door = door(1.0);
    assert_eq!(door.on(0.0).clearance(Vec2::ZERO, 5.0), 0.5);
    assert_eq!(door.on(0.0).near(Vec2::ZERO, 1.0).count(), 2);
    assert!((door.on(0.0).free_distance(at(-2.0, 3.0), at(1.0, 0.0), 5.0) - 1.9).abs() < 1e-5);
    assert!(
        door.on(0.0).crosses(at(-1.0, 0.51), at(1.0, 0.51))
            && !door.on(0.0).crosses(at(-1.0, 0.49), at(1.0, 0.49))
    );
}

#[test]
fn a_ring_wall_is_hollow_and_shuts_the_way() {
    let ring = obstacles([wall(&[[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0], [-2.0, -2.0]])]);
    assert!(
        !ring.on(0.0).contains(Vec2::ZERO)
            && ring.on(0.0).contains(at(-2.09, -2.09))
            && ring.on(0.0).contains(at(2.0, 0.0))
    );
    let route = route(&ring, &[circle(7.0, 0.0, 1.0)]);
    assert_eq!([0.0, 1.7, 1.89].map(|x| route.lead(at(x, 0.0).at_height(0.0))), [None; 3]);
    assert!(route.lead(at(2.11, 0.0).at_height(0.0)).unwrap().direction.x > 0.99);
}

#[test]
fn a_gap_is_a_way_only_if_a_body_fits() {
    let passes =
        |width| route(&door(width), &[circle(7.0, 0.0, 1.0)]).lead(at(-5.0, 3.0).at_height(0.0)).is_some();
    assert_eq!([0.0, 0.35, 0.55].map(passes), [false, false, true]);
}

#[test]
fn a_goal_inside_an_obstacle_or_off_the_field_has_no_way_to_it() {
    let rock = obstacles([Footprint::Solid(circle(0.0, 0.0, 3.0))]);
    assert_eq!(route(&rock, &[circle(0.0, 0.0, 1.0)]).lead(at(5.0, 5.0).at_height(0.0)), None);
    assert_eq!(
        route(&Obstacles::default(), &[circle(20.0, 0.0, 1.0)]).lead(at(5.0, 5.0).at_height(0.0)),
        None
    );
}

#[test]
fn of_several_goals_the_shortest_walk_wins() {
    let goals = [circle(2.0, 8.0, 0.5), circle(-8.0, 8.0, 0.5)];
    assert!(
        route(&Obstacles::default(), &goals).lead(at(-1.0, 8.0).at_height(0.0)).unwrap().direction.x > 0.99
    );
    assert!(route(&door(1.0), &goals).lead(at(-1.0, 8.0).at_height(0.0)).unwrap().direction.x < -0.99);
}

#[test]
fn directions_in_the_open_owe_nothing_to_the_grid() {
    let route = route(&obstacles([Footprint::Solid(circle(9.0, 9.0, 0.3))]), &[circle(0.0, 0.0, 0.5)]);
    for (step, radius) in (0..360).flat_map(|step| [(step, 2.0), (step, 8.0)]) {
        let outwards = Vec2::from_yaw((step as f32).to_radians());
        let lead = route.lead((outwards * radius).at_height(0.0)).unwrap();
        let error = (lead.direction.yaw() - (-outwards).yaw()).wrapped().to_degrees();
        assert!(error.abs() < 2.0, "{error}° at {step}°, {radius} m");
        assert!((lead.distance - (radius - 0.5)).abs() < 0.04, "{lead:?}");
    }
}

#[test]
fn a_corridor_is_walked_along_its_whole_width() {
    let corridor = obstacles([-1.0, 1.0].map(|z| wall(&[[-10.0, z], [10.0, z]])));
    let route = route(&corridor, &[Region::rectangle(at(8.0, -1.0), at(9.0, 1.0))]);
    for z in [-0.68, -0.3, 0.0, 0.68] {
        assert!(follow(&route, at(-8.0, z)).iter().all(|point| (point.z - z).abs() < 0.02));
    }
}

#[test]
fn each_side_of_a_door_has_its_own_lane_clear_of_the_jamb() {
    let route = route(&door(1.0), &[Region::rectangle(at(8.0, -9.0), at(9.0, 9.0))]);
    let lane = |start| follow(&route, start).into_iter().find(|point| point.x >= 0.0).unwrap().z;
    let lanes = [at(-2.0, -3.0), at(-3.0, 0.0), at(-2.0, 3.0)].map(lane);
    assert!(lanes.iter().zip([-0.2, 0.0, 0.2]).all(|(lane, z)| (lane - z).abs() < 0.06), "{lanes:?}");
}

#[test]
fn routes_beyond_the_limit_of_memory_are_refused() {
    let (field, door) = (FIELD.grown(1200.0), door(1.0));
    let refusal = route_over(field, &door, &[circle(5.0, 0.0, 1.0)]).unwrap_err();
    assert!(refusal.to_string().contains("smaller field"));
    assert!(route_over(field, &Obstacles::default(), &[circle(5.0, 0.0, 1.0)]).is_ok());
}

fn clutter() -> impl Strategy<Value = Vec<Footprint>> {
    let point = || prop::array::uniform2(-7.0_f32..7.0);
    let footprint = prop_oneof![
        prop::collection::vec(point(), 2..4).prop_map(|pairs| wall(&pairs)),
        (point(), 0.1_f32..2.0).prop_map(|([x, z], radius)| Footprint::Solid(circle(x, z, radius))),
        point().prop_map(|[x, z]| {
            Footprint::Solid(Region::polygon(ELL.map(|[u, v]| at(x - 0.6 * u, z + v * 0.6)).into()).unwrap())
        }),
    ];
    prop::collection::vec(footprint, 1..7)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn every_question_about_obstacles_agrees_with_the_others(footprints in clutter(), seed: u64) {
        let (obstacles, mut random) = (obstacles(footprints), Xoshiro256PlusPlus::seed_from_u64(seed));
        for _ in 0..200 {
            let [from, to] = [(); 2].map(|()| Region::Rectangle(FIELD).sample(&mut random));
            if obstacles.on(0.0).contains(from) {
                continue;
            }
            let (direction, length) = ((to - from).normalized(), (to - from).length());
            let free = obstacles.on(0.0).free_distance(from, direction, length);
            prop_assert!(obstacles.on(0.0).clearance(from, length) <= free + 1e-4);
            prop_assert_eq!(obstacles.on(0.0).crosses(from, to), free < length);
            prop_assert!(free < length || !obstacles.on(0.0).contains(to));
            prop_assert!(free == length || obstacles.on(0.0).clearance(from + direction * (free - 0.01), 1.0) < 0.011);
            prop_assert!((0..20).all(|step| !obstacles.on(0.0).contains(from + direction * (free * step as f32 / 20.0))));
        }
    }

    #[test]
    fn a_route_brings_everyone_home_clear_of_everything(footprints in clutter(), seed: u64) {
        let (obstacles, mut random) = (obstacles(footprints), Xoshiro256PlusPlus::seed_from_u64(seed));
        let route = route(&obstacles, &[circle(9.0, 9.0, 0.5)]);
        prop_assert!(route.lead(at(-9.6, -9.6).at_height(0.0)).is_some());
        for _ in 0..20 {
            let start = Region::Rectangle(FIELD.grown(-0.3)).sample(&mut random);
            if let Some(lead) = route.lead(start.at_height(0.0)).filter(|_| obstacles.on(0.0).clearance(start, 1.0) >= Route::BODY) {
                let path = follow(&route, start);
                prop_assert!(path.iter().all(|&point| obstacles.on(0.0).clearance(point, 1.0) > 0.12));
                prop_assert!(path.len() as f32 * 0.02 < 1.03 * lead.distance + 0.2);
            }
        }
    }
}
