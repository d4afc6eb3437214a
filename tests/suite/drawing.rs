//! What the device makes of a crowd: its poses, culling, levels, batches, shadows and materials.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use image::RgbaImage;
use surefoot::internal::anim::Ground;
use surefoot::internal::anim::figure::{Figure, Material, Mesh, Primitive, SkinVertex, Texture, Wrap};
use surefoot::internal::camera::{Camera, Orbit, Size};
use surefoot::internal::frame::{Record, world_pose};
use surefoot::internal::math;
use surefoot::internal::render::{Gpu, Moment, Offscreen, SUN, likeness};
use surefoot::internal::scene::Scene;
use surefoot::internal::sim::Crowd;
use surefoot::internal::stage::{Look, Scenario, Stage};

use crate::common::require_captures;
use crate::pictures::{pixels_where, waves};

const SIZE: Size = Size { width: 320, height: 180 };

fn offscreen(stage: &Stage) -> Offscreen {
    Offscreen::new(&Gpu::headless().unwrap(), Arc::new(stage.clone()), SIZE).unwrap()
}

/// A scene at frame 0.
fn staged(text: &str) -> (Stage, Vec<Record>) {
    let scenario = Scenario::load(Scene::parse(text).unwrap()).unwrap();
    ((*scenario.stage).clone(), Crowd::new(scenario.into()).frame().records.clone())
}

/// One walker, who stands at the origin and faces +Z.
fn alone() -> (Stage, Vec<Record>) {
    staged("[field]\nsize = 40\n[[group]]\ncount = 1\nformation = { at = [0, 0] }\nfacing = 0\nheight = 1.75")
}

fn facing_the_origin(eye: Vec3) -> Camera {
    Camera { eye, focus: Vec3::Y, field_of_view: 0.6, roll: 0.0 }
}

fn pose(stage: &Stage, record: &Record) -> Vec<math::Transform> {
    let member = stage.member(record.id);
    let mut pose = stage.set(member).rig.standing();
    world_pose(stage.set(member), member, record, &mut pose);
    pose
}

/// The farthest that the device puts a joint, or a point 10 cm from it along any axis, from where it belongs.
fn worst_joint(stage: &Stage, offscreen: &mut Offscreen, moment: Moment) -> f32 {
    let camera =
        Camera { eye: Vec3::new(0.0, 150.0, 150.0), focus: Vec3::ZERO, field_of_view: 0.8, roll: 0.0 };
    offscreen.picture(&camera, SUN, moment).unwrap();
    let mut worst = 0.0_f32;
    for (record, matrices) in moment.records.iter().zip(offscreen.renderer.skinning().unwrap()) {
        let member = stage.member(record.id);
        let earlier = pose(stage, Record::find(moment.earlier, record.id).unwrap_or(record));
        let (now, standing) = (pose(stage, record), stage.set(member).rig.standing());
        assert_eq!(matrices.len(), now.len());
        for (joint, matrix) in matrices.iter().enumerate() {
            for out in [math::Vec3::ZERO, math::Vec3::X, math::Vec3::Y, math::Vec3::Z].map(|axis| axis * 0.1)
            {
                let expected = earlier[joint].mix(now[joint], moment.share) * (out * member.scale);
                let drawn = matrix.transform_point3((standing[joint].position + out).to_array().into());
                assert!(drawn.is_finite());
                worst = worst.max(drawn.distance(expected.to_array().into()));
            }
        }
    }
    worst
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_device_puts_every_joint_where_the_processor_does_at_a_frame_and_between_two() {
    let (stage, frames) = waves(60);
    let mut offscreen = offscreen(&stage);
    let motions = || frames[30].records.iter().map(Record::motion);
    assert!(motions().any(|motion| motion.layers[2].weight > 0.0) && motions().any(|it| it.lean.look > 0.05));
    for (index, share) in [(30, 1.0), (70, 0.25), (110, 0.6)] {
        // The first walker has only just entered.
        let (records, earlier) = (&frames[index].records, &frames[index - 1].records[1..]);
        let worst = worst_joint(&stage, &mut offscreen, Moment { records, earlier, share, subject: None });
        println!("{:.4} mm in frame {index}", 1e3 * worst);
        assert!(worst < 1e-4, "{worst} m in frame {index}");
    }
}

#[test]
#[ignore = "needs a graphics adapter, the characters in $SUREFOOT_SHARED and the CMU captures in $SUREFOOT_DATA"]
fn the_device_poses_each_rig_of_a_mixed_crowd() {
    require_captures();
    let character = Path::new(&std::env::var("SUREFOOT_SHARED").unwrap()).join("characters/human-male.glb");
    let groups = ["".into(), "clips = 'cmu-104'".into(), format!("character = '{}'", character.display())];
    let groups =
        (0..).zip(groups).map(|(name, own)| format!("[[group]]\nname = '{name}'\ncount = 4\n{own}\n"));
    let (stage, records) = staged(&format!("warm_up = 2\n{}", groups.collect::<String>()));
    assert_eq!(stage.sets.len(), 3);
    assert!(worst_joint(&stage, &mut offscreen(&stage), Moment::at(&records)) < 1e-4);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn culling_and_levels_spare_most_triangles_and_the_picture_looks_the_same() {
    let (stage, records) = staged("agents = 80\nwarm_up = 1\ndensity = 0.05");
    let camera = Camera { eye: Vec3::new(0.0, 2.0, 9.0), ..facing_the_origin(Vec3::ZERO) };
    let mut offscreen = offscreen(&stage);
    let empty = offscreen.picture(&camera, SUN, Moment::at(&[])).unwrap();
    let [(all, reference), (few, picture)] = [false, true].map(|shortcuts| {
        offscreen.renderer.shortcuts = shortcuts;
        let picture = offscreen.picture(&camera, SUN, Moment::at(&records)).unwrap();
        (offscreen.renderer.census().unwrap(), picture)
    });
    assert!(all.walkers.iter().all(|levels| *levels == [80, 0, 0, 0]), "{all:?}");
    assert!(few.walkers[0].iter().sum::<u32>() < 50 && 30 * few.triangles < all.triangles, "{few:?}");
    // The shortcuts change less than a tenth as much as the walkers do.
    let (alike, unlike) = (likeness(&picture, &reference), likeness(&empty, &reference));
    assert!(alike > 35.0 && alike > unlike + 10.0, "{alike} dB against {unlike}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_walker_takes_each_level_in_turn_as_it_shrinks_and_none_behind_the_camera() {
    let (stage, records) = alone();
    let mut offscreen = offscreen(&stage);
    let mut level = |camera: Camera| {
        offscreen.picture(&camera, SUN, Moment::at(&records)).unwrap();
        offscreen.renderer.census().unwrap().walkers[0].iter().position(|&walkers| walkers == 1)
    };
    let levels = [2.0, 5.0, 14.0, 40.0].map(|away| level(facing_the_origin(Vec3::new(0.0, 1.0, away))));
    assert_eq!(levels, [0, 1, 2, 3].map(Some));
    assert_eq!(level(Camera { focus: Vec3::Z * 20.0, ..facing_the_origin(Vec3::new(0.0, 1.0, 4.0)) }), None);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_walker_and_its_shadow_go_from_level_to_level_without_a_pop() {
    let (stage, records) = alone();
    let mut offscreen = offscreen(&stage);
    let change = |one: &RgbaImage, other: &RgbaImage| -> u32 {
        one.iter().zip(other.iter()).map(|(one, other)| u32::from(one.abs_diff(*other))).sum()
    };
    for (level, about) in [2.7, 8.6, 21.5].into_iter().enumerate() {
        // The camera draws back. Each picture is held against one with the finest level, for the walker's size in it.
        let (mut errors, mut seen) = (Vec::new(), Vec::new());
        for far in (-4..=4).map(|step| 1.0 + 0.03 * step as f32) {
            let camera = facing_the_origin(Vec3::new(0.6, 0.0, 0.8) * about * far + Vec3::Y * 1.3);
            let [finest, picture] = [false, true].map(|shortcuts| {
                offscreen.renderer.shortcuts = shortcuts;
                offscreen.picture(&camera, SUN, Moment::at(&records)).unwrap()
            });
            errors.push(change(&finest, &picture) as f32 * far * far);
            seen.push(offscreen.renderer.census().unwrap().walkers[0]);
        }
        assert_eq!(
            [0, 4, 8].map(|step| [seen[step][level], seen[step][level + 1]]),
            [[1, 0], [1, 1], [0, 1]]
        );
        let jump = errors.array_windows().map(|[one, next]| next - one).fold(0.0, f32::max);
        assert!(jump < 0.5 * (errors[8] - errors[0]), "from level {level}: {errors:?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_crowd_too_large_for_one_buffer_is_split_and_drawn_the_same() {
    let (stage, records) = staged("agents = 600\nwarm_up = 0.5\ndensity = 0.5");
    let camera = Orbit::overview(&stage).camera(&stage.terrain, SIZE);
    let adapter = Gpu::headless().unwrap().adapter;
    let [(whole, expected), (split, picture)] = [1 << 24, 1 << 17].map(|bytes| {
        let mut needs = Gpu::needs(&adapter);
        needs.required_limits.max_storage_buffer_binding_size = bytes;
        let gpu = Gpu::open(adapter.clone(), &needs).unwrap();
        let mut offscreen = Offscreen::new(&gpu, Arc::new(stage.clone()), SIZE).unwrap();
        // Its buffers then have to grow.
        offscreen.picture(&camera, SUN, Moment::at(&records[..3])).unwrap();
        let picture = offscreen.picture(&camera, SUN, Moment::at(&records)).unwrap();
        (offscreen.renderer.census().unwrap(), picture)
    });
    assert_eq!((whole.batches, split.batches), (1, 5));
    assert!(whole.walkers == split.walkers && whole.walkers[0].iter().sum::<u32>() > 400, "{whole:?}");

    assert!(picture == expected, "{} dB", likeness(&picture, &expected));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_shadow_falls_in_every_cascade_and_from_a_walker_out_of_the_picture() {
    let (stage, records) = alone();
    let mut offscreen = Offscreen::new(&Gpu::headless().unwrap(), stage.into(), SIZE).unwrap();
    let low_sun = Vec3::new(-0.95, 0.31, 0.0).normalize();
    let of_the_chest = Vec3::X * 1.25 * low_sun.x.abs() / low_sun.y;
    let eye = of_the_chest + Vec3::new(0.0, 9.0, 30.0);
    // Shadows are sharpest at the focus, so drawing it back along the view leaves the walker to wider cascades.
    for (share, cascades) in [(1.0, [1, 1, 1]), (0.7, [0, 1, 1]), (0.05, [0, 0, 1])] {
        let camera = Camera { eye, focus: eye.lerp(of_the_chest, share), field_of_view: 0.04, roll: 0.0 };
        let [lit, shaded] = [&[], &records[..]].map(|records| {
            offscreen.picture(&camera, low_sun, Moment::at(records)).unwrap()
                [(SIZE.width / 2, SIZE.height / 2)]
        });
        let seen = offscreen.renderer.census().unwrap().walkers.map(|levels| levels.iter().sum::<u32>());
        assert_eq!((seen[0], &seen[1..4]), (0, &cascades[..]));
        assert!(shaded[0] + 12 < lit[0], "{shaded:?} against {lit:?} in {cascades:?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn only_a_walker_between_the_eye_and_the_followed_one_fades() {
    let (mut stage, records) = staged(
        "[[group]]\ncount = 2\nfacing = 0\nformation = { at = [0, 1.5], columns = 1, spacing = [1, 1.5] }",
    );
    stage.cast[0].look = Look { top: [255, 0, 255], ..Look::default() };
    let mut offscreen = offscreen(&stage);
    let mut shows = |eye: Vec3, subject: Option<u32>| {
        let moment = Moment { subject, ..Moment::at(&records) };
        let picture = offscreen.picture(&facing_the_origin(eye), SUN, moment).unwrap();
        !pixels_where(&picture, |[red, green, blue, _]| red.min(blue) > green + 60).is_empty()
    };
    let (ahead, aside) = (Vec3::new(0.0, 1.2, 5.0), Vec3::new(5.0, 1.2, 0.0));
    assert_eq!([shows(ahead, None), shows(ahead, Some(1)), shows(aside, Some(1))], [true, false, true]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn no_dark_dots_show_where_tiles_of_the_ground_meet() {
    let (stage, _) = staged(
        "seed = 3\nagents = 1\nfield = { size = 90 }\n[terrain]\nkind = 'waves'\nslope = 12\nwavelength = 20",
    );
    let over_ground = |y: f32, z: f32| Vec3::new(0.0, y + stage.terrain.height(math::Vec2::new(0.0, z)), z);
    let camera = Camera {
        eye: over_ground(1.9, 8.5),
        focus: over_ground(0.95, 0.0),
        field_of_view: 19_f32.to_radians(),
        roll: 0.0,
    };
    let picture = offscreen(&stage).picture(&camera, SUN, Moment::at(&[])).unwrap();
    for (x, y) in (1..SIZE.width - 1).flat_map(|x| (1..SIZE.height - 1).map(move |y| (x, y))) {
        let around = [0, 1, 2, 3, 5, 6, 7, 8].map(|nth| picture[(x + nth % 3 - 1, y + nth / 3 - 1)][0]);
        assert!(around.iter().any(|red| red.saturating_sub(picture[(x, y)][0]) < 10), "at {x}, {y}");
    }
}

/// Two upright cards on the pelvis that face +Z. The upper has red, green, blue and a hole in its quarters, and
/// shows from behind. The lower is tinted.
fn cards() -> Figure {
    let corner = |index: u32| {
        let (right, down, card) = ((index & 1) as f32, (index >> 1 & 1) as f32, (index >> 2) as f32);
        SkinVertex {
            position: math::Vec3::new(right - 0.5, 1.8 - 0.8 * (card + down), 0.0),
            normal: math::Vec3::Z,
            uv: [right, down],
            colour: [1.0; 4],
            joints: [0; 4],
            weights: [1.0, 0.0, 0.0, 0.0],
        }
    };
    let card = |material: usize| Primitive {
        material,
        triangles: [[0, 2, 1], [1, 2, 3]].map(|corners| corners.map(|at| at + 4 * material as u32)).into(),
    };
    let mesh = Mesh { vertices: (0..8).map(corner).collect(), primitives: vec![card(0), card(1)] };
    let tinted = Material {
        name: "".into(),
        colour: [1.0; 4],
        texture: None,
        cut_off: None,
        double_sided: false,
        tinted: true,
    };
    let textured = Material {
        texture: Some(0),
        cut_off: Some(0.5),
        double_sided: true,
        tinted: false,
        ..tinted.clone()
    };
    let pixels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]].concat();
    Figure {
        name: "cards".into(),
        credit: String::new(),
        modelled_height: 1.75,
        levels: std::array::from_fn(|_| mesh.clone()),
        materials: vec![textured, tinted],
        textures: vec![Texture {
            width: 2,
            height: 2,
            pixels,
            file: Vec::new(),
            wrap: [Wrap::Clamp; 2],
            nearest: true,
        }],
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_character_is_drawn_with_its_textures_cut_outs_sides_and_tint() {
    let (mut stage, records) = alone();
    stage.sets[0].figure = Some(cards().into());
    stage.cast[0].look.top = [255, 0, 255];
    let mut offscreen = offscreen(&stage);
    let mut seen_from = |eye: Vec3| {
        let camera = facing_the_origin(eye);
        let [empty, picture]: [RgbaImage; 2] =
            [&[], &records[..]].map(|records| offscreen.picture(&camera, SUN, Moment::at(records)).unwrap());
        [(-0.25, 1.6), (0.25, 1.6), (-0.25, 1.2), (0.25, 1.2), (0.0, 0.6)].map(|(x, y)| {
            let pixel = camera.project(Vec3::new(x, y, 0.0), SIZE).unwrap().as_uvec2().into();
            (picture[pixel] != empty[pixel])
                .then(|| [0, 1, 2].map(|band| u8::from(picture[pixel][band] > 110)))
        })
    };
    let quarters = [Some([1, 0, 0]), Some([0, 1, 0]), Some([0, 0, 1]), None];
    let (front, back) = (seen_from(Vec3::new(0.0, 1.0, 4.0)), seen_from(Vec3::new(0.0, 0.5, -4.0)));
    assert_eq!((&front[..4], front[4]), (&quarters[..], Some([1, 0, 1])));
    assert_eq!((&back[..4], back[4]), (&quarters[..], None));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn clear_vertices_cut_a_character_and_its_shadow_away() {
    let is_seen = |opacity: f32| {
        let ((mut stage, records), mut figure) = (alone(), cards());
        (figure.materials[0].texture, figure.materials[1].cut_off) = (None, Some(0.5));
        figure.levels.iter_mut().flat_map(|mesh| &mut mesh.vertices).for_each(|own| own.colour[3] = opacity);
        stage.sets[0].figure = Some(figure.into());
        let (mut offscreen, camera) = (offscreen(&stage), facing_the_origin(Vec3::new(0.0, 3.0, 4.0)));
        let [empty, picture]: [RgbaImage; 2] =
            [&[], &records[..]].map(|records| offscreen.picture(&camera, SUN, Moment::at(records)).unwrap());
        picture != empty
    };
    assert_eq!([0.4, 0.6].map(is_seen), [false, true]);
}
