use std::fmt::Write;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;
use tiff::encoder::colortype::{ColorType, Gray8, Gray16, Gray32Float, Gray64Float, GrayI16, RGBA8};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, TiffValue};
use tiff::tags::Tag;

use super::*;
use crate::anim::Ground;
use crate::testing::seeded;
use crate::world::obstacles::{Obstacles, rough};
use crate::world::region::Region;
use crate::world::tests::route_over;
use crate::world::tests::{at, follow};

/// From [100, -50] to [110, -40], rising by a tenth along x.
const RAMP: &str = "v 100 7 -50\nv 110 8 -50\nv 110 8 -40\nv 100 7 -40\nf 1/1/1 4//2 3 \\\n -3 # a quad\n";
const SQUARE: Field = Field { centre: Vec2::ZERO, half_size: Vec2::new(5.0, 5.0) };

fn saved(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

fn open(name: &str, bytes: impl AsRef<[u8]>) -> Result<Site> {
    let folder = TempDir::new().unwrap();
    let path = saved(&folder, name, bytes);
    match &name[name.len() - 3..] {
        "png" => Site::heightmap(&path, SQUARE, Some([-1.0, 1.0]), &Placement::AS_IT_IS),
        "tif" => Site::heightmap(&path, SQUARE, None, &Placement::AS_IT_IS),
        _ => Site::mesh(&path, &Placement::AS_IT_IS),
    }
}

fn ground(site: &Site) -> (Terrain, Obstacles) {
    let (terrain, holes) = site.sample(site.extent()).unwrap();
    let rough = rough::outlines(&terrain, &holes, site.extent(), 25.0).unwrap();
    (terrain, Obstacles::new(Vec::new(), rough))
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    open(name, bytes).err().expect("it was accepted").to_string()
}

/// Of 41 by 41 pixels over [`SQUARE`], with `pixel` giving grey and opacity from 0 to 1.
fn png(pixel: impl Fn(Vec2) -> [f32; 2]) -> Vec<u8> {
    let places = (0..41 * 41).map(|index| at((index % 41) as f32, (index / 41) as f32) * 0.25 + SQUARE.low());
    let data = places.flat_map(pixel).flat_map(|share| ((share * 65535.0) as u16).to_be_bytes());
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 41, 41);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_image_data(&data.collect::<Vec<u8>>()).unwrap();
    bytes
}

/// Of 3 by 2 pixels over [`SQUARE`], in which -9999 is no data.
fn tiff<C: ColorType>(samples: &[C::Inner], compression: Compression) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap().with_compression(compression);
    let mut image = encoder.new_image::<C>(3, 2).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, "-9999").unwrap();
    image.write_data(samples).unwrap();
    bytes.into_inner()
}

/// [`RAMP`] as a unit square under two nodes, and its buffer.
fn gltf_ramp() -> (Value, Vec<u8>) {
    let corners = [0.0_f32, 0.0, 0.0, 0.0, 1.0, 1.0, -1.0, 1.0, 1.0, -1.0, 0.0, 0.0].map(f32::to_le_bytes);
    let indices = [0_u16, 1, 2, 0, 2, 3].map(u16::to_le_bytes);
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let json = json!({
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 100, 0, -50, 1]},
            {"mesh": 0, "translation": [0, 7, 0], "rotation": [0, half, 0, half], "scale": [10, 1, 10]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": 12},
        ],
        "buffers": [{"byteLength": 60}],
    });
    (json, [corners.as_flattened(), indices.as_flattened()].concat())
}

fn glb(json: &Value, buffer: Vec<u8>) -> Vec<u8> {
    let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = json.to_string().into_bytes().into();
    ::gltf::Glb { header, json, bin: Some(buffer.into()) }.to_vec().unwrap()
}

#[test]
fn a_mesh_keeps_its_coordinates_in_every_format() {
    let (folder, (json, buffer)) = (TempDir::new().unwrap(), gltf_ramp());
    let pointing_at = |uri: String| {
        let mut json = json.clone();
        json["buffers"][0]["uri"] = uri.into();
        json.to_string()
    };
    saved(&folder, "my ramp.bin", &buffer);
    let embedded = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&buffer));
    for path in [
        saved(&folder, "ramp.OBJ", RAMP),
        saved(&folder, "beside.gltf", pointing_at("my%20ramp.bin".into())),
        saved(&folder, "embedded.gltf", pointing_at(embedded)),
        saved(&folder, "ramp.glb", glb(&json, buffer)),
    ] {
        let site = Site::mesh(&path, &Placement::AS_IT_IS).unwrap();
        assert_eq!(site.extent(), Field::between(at(100.0, -50.0), at(110.0, -40.0)), "{path:?}");
        let (terrain, obstacles) = ground(&site);
        assert!(obstacles.is_empty(), "{path:?}");
        for (x, height) in [(97.0, 7.0), (100.0, 7.0), (103.3, 7.33), (110.0, 8.0)] {
            assert!((terrain.height(at(x, -43.1)) - height).abs() < 1e-4, "{path:?} at {x}");
        }
    }
}

#[test]
fn the_notch_of_a_concave_floor_is_a_hole_to_go_round() {
    let ell = "v 9 0 0\nv 9 0 3\nv 3 0 3\nv 3 0 9\nv 0 0 9\nv 0 0 0\nf 1 2 3 4 5 6";
    let site = open("ell.obj", ell).unwrap();
    let (_, obstacles) = ground(&site);
    assert!(obstacles.on(0.0).contains(at(3.5, 3.5)) && !obstacles.on(0.0).contains(at(2.9, 2.9)));
    let goal = Region::Circle { centre: at(1.5, 8.0), radius: 0.5 };
    let route = route_over(site.extent(), &obstacles, &[goal]).unwrap();
    assert!(follow(&route, at(8.0, 2.0)).iter().all(|point| point.x < 3.0 || point.z < 3.0));
}

#[test]
fn a_fence_with_no_thickness_is_in_the_way_at_any_angle() {
    for step in 0..24 {
        let (middle, along) = (at(105.1, -45.07), Vec2::from_yaw(step as f32 * std::f32::consts::PI / 24.0));
        let mut text = RAMP.to_owned();
        for (side, y) in [(-4.0, 7.0), (4.0, 7.0), (4.0, 9.0), (-4.0, 9.0)] {
            let Vec2 { x, z } = middle + along * side;
            writeln!(text, "v {x} {y} {z}").unwrap();
        }
        let (_, obstacles) = ground(&open("fence.obj", text + "f 5 6 7 8").unwrap());
        for place in (-35..35).map(|tenths| middle + along * (0.1 * tenths as f32)) {
            assert!(
                obstacles.on(0.0).crosses(place - along.left(), place + along.left()),
                "{step} {place:?}"
            );
        }
    }
}

#[test]
fn a_building_takes_no_more_than_a_cell_of_the_street_and_does_not_tilt_it() {
    let building = "v 105.1 7 -50\nv 105.1 7 -40\nv 105.1 12 -40\nv 105.1 12 -50\nv 110 12 -50\nv 110 12 -40\n\
        f 5 6 7 8\nf 7 8 9 10";
    let (terrain, obstacles) = ground(&open("street.obj", [RAMP, building].concat()).unwrap());
    assert!((obstacles.on(0.0).free_distance(at(104.0, -45.0), at(1.0, 0.0), 2.0) - 1.0).abs() < 0.01);
    assert!((terrain.slope(at(104.8, -45.0)) - at(0.1, 0.0)).length() < 1e-3);
}

#[test]
fn a_heightmap_keeps_all_sixteen_bits_with_x_rightwards_and_z_downwards() {
    let shade = |at: Vec2| 0.5 + 0.05 * at.x + 0.0007 * at.z;
    let (terrain, obstacles) = ground(&open("slope.png", png(|at| [shade(at), 1.0])).unwrap());
    assert!(obstacles.is_empty());
    for place in [at(-5.0, -5.0), at(1.3, -2.1), at(1.3, 4.0), at(5.0, 5.0)] {
        assert!((terrain.height(place) - (2.0 * shade(place) - 1.0)).abs() < 1e-4);
    }
}

#[test]
fn a_tiffs_samples_are_heights_or_shades_whatever_their_type() {
    let (folder, deflate) = (TempDir::new().unwrap(), Compression::Deflate(DeflateLevel::Fast));
    let feet = Placement { scale: 0.3048, offset: [0.0, -3000.0, 0.0], ..Placement::AS_IT_IS };
    let (plain, shaded) = ((None, Placement::AS_IT_IS), (Some([10.0, 20.0]), Placement::AS_IT_IS));
    let clear = [[0, 9, 9, 255], [51, 9, 9, 255], [51, 9, 9, 0]].repeat(2);
    for (bytes, (heights, placement), expected, has_hole) in [
        (tiff::<Gray8>(&[0, 51, 51, 0, 51, 51], deflate), shaded, 11.0, false),
        (tiff::<Gray16>(&[10_000, 10_002, 0].repeat(2), Compression::Lzw), (None, feet), 48.3048, false),
        (tiff::<GrayI16>(&[-4, -2, -9999].repeat(2), Compression::Packbits), plain, -3.0, true),
        (tiff::<Gray32Float>(&[0.0, 0.5, f32::MIN].repeat(2), deflate), shaded, 12.5, true),
        (
            tiff::<Gray64Float>(&[310.0, 311.0, f64::NAN].repeat(2), Compression::Uncompressed),
            plain,
            310.5,
            true,
        ),
        (tiff::<RGBA8>(clear.as_flattened(), deflate), shaded, 11.0, true),
    ] {
        let site = Site::heightmap(&saved(&folder, "a.tif", bytes), SQUARE, heights, &placement).unwrap();
        let (terrain, holes) = site.sample(SQUARE).unwrap();
        let height = terrain.height(at(-2.5, 1.0));
        assert!((height - expected).abs() < 1e-3, "{height}, not {expected}");
        let (right, _) = terrain.lattice().within(Field::between(at(3.0, 0.0), at(4.0, 1.0))).next().unwrap();
        assert_eq!(holes[right], has_hole, "{expected}");
    }
}

#[test]
fn survey_coordinates_keep_their_millimetres_in_every_format() {
    // The ramp with Z up, in centimetres, 5,400 km north.
    let (folder, [east, north, up]) = (TempDir::new().unwrap(), [50_000_012.3, 540_000_045.6, 30_000.7]);
    let corner = |(x, y, z): (f64, f64, f64)| format!("v {} {} {}\n", east + x, north + y, up + z);
    let corners = [(1e4, 5e3, 700.0), (1.1e4, 5e3, 800.0), (1.1e4, 4e3, 800.0), (1e4, 4e3, 700.0)];
    let (mut json, buffer) = gltf_ramp();
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let survey = json!({
        "children": [0], "translation": [east, north, up], "rotation": [half, 0, 0, half], "scale": [100, 100, 100],
    });
    json["nodes"].as_array_mut().unwrap().push(survey);
    json["scenes"][0]["nodes"][0] = 2.into();
    let placement = Placement { scale: 0.01, up: Up::Z, offset: [-500_000.123, -300.007, 5_400_000.456] };
    for path in [
        saved(&folder, "a.obj", corners.map(corner).concat() + "f 1 2 3 4"),
        saved(&folder, "a.glb", glb(&json, buffer)),
    ] {
        let [low, high] = Site::mesh(&path, &placement).unwrap().corners().unwrap();
        let misses = [low - Vec3::new(100.0, 7.0, -50.0), high - Vec3::new(110.0, 8.0, -40.0)];
        assert!(misses.iter().all(|miss| miss.length() < 1e-4), "{path:?}: {misses:?}");
    }
}

#[test]
fn a_fan_of_thin_triangles_is_within_the_limit_and_leaves_no_hole() {
    // Counted by their bounding boxes, they would be four times over it.
    let (count, mut text) = (50_000, "v 0 1 0\n".to_owned());
    for corner in 0..count {
        let Vec2 { x, z } = Vec2::from_yaw(std::f32::consts::TAU * corner as f32 / count as f32) * 100.0;
        writeln!(text, "v {x} 0 {z}").unwrap();
    }
    (0..count).for_each(|side| writeln!(text, "f 1 {} {}", side + 2, (side + 1) % count + 2).unwrap());
    let site = open("fan.obj", text).unwrap();
    let (terrain, holes) = site.sample(site.extent()).unwrap();
    for (index, place) in terrain.lattice().within(site.extent()).filter(|(_, at)| at.length() < 99.9) {
        assert!(!holes[index] && (terrain.heights[index] - (1.0 - place.length() / 100.0)).abs() < 0.01);
    }
}

#[test]
fn steep_and_transparent_ground_is_an_obstacle_with_a_smooth_outline() {
    // A cone of 34° with its top cut off, and a hole in one corner.
    let pixel = |at: Vec2| [((3.0 - at.length()) / 3.0).clamp(0.0, 0.5), f32::from(at.x < 4.0 || at.z < 4.0)];
    let (_, obstacles) = ground(&open("cone.png", png(pixel)).unwrap());
    assert!(obstacles.on(0.0).contains(at(4.5, 4.5)) && !obstacles.on(0.0).contains(at(-4.5, 4.5)));
    for way in (0..63).map(|step| Vec2::from_yaw(0.1 * step as f32)) {
        assert_eq!(
            [1.2, 1.9, 2.6, 3.2].map(|far| obstacles.on(0.0).contains(way * far)),
            [false, true, true, false]
        );
    }
    assert!(obstacles.rough().iter().all(|outline| outline.len() < 30));
}

#[test]
fn bad_files_are_refused_with_their_name_and_the_cause() {
    let (json, buffer) = gltf_ramp();
    let changed = |pointer: &str, value: Value| {
        let mut json = json.clone();
        *json.pointer_mut(pointer).unwrap() = value;
        refusal("a.glb", glb(&json, buffer.clone()))
    };
    for (message, expected) in [
        (refusal("a.obj", "v 0 0 0\nv 1 nan 0"), "a.obj:2: a vertex needs three numbers"),
        (refusal("a.obj", "v 0 0 0\n\nf 1 1 2"), "a.obj:3: `2` is not one of the 1 vertices"),
        (refusal("a.obj", "v 0 0 0"), "a.obj: the mesh has no faces"),
        (refusal("a.obj", "v 0 0 0\nv 1 0,5 0"), "a.obj:2: `0,5` has a comma, and OBJ has no decimal comma"),
        (refusal("a.tif", "II*\0 and so on"), "a.tif: this is not a readable TIFF"),
        (refusal("a.stl", "x"), "name a .obj, .gltf, .glb or .fbx"),
        (refusal("a.png", "GIF89a and so on"), "a.png: this is not a readable PNG"),
        (refusal("a.gltf", "{\n\"asset\": 3}"), "a.gltf:2: this is not valid glTF"),
        (refusal("a.glb", b"glTF\x02\0\0\0\x03\0\0\0"), "too short"),
        (changed("/nodes/0/children/0", json!(0)), "node 0 is in the scene twice"),
        (changed("/accessors/0/count", json!(u64::MAX)), "accessor 0 does not fit"),
        (changed("/accessors/0/count", json!(3)), "vertex 3 of 3"),
        (changed("/meshes/0/primitives/0/attributes/POSITION", json!(9)), "no accessor 9"),
        (changed("/extensionsRequired/0", json!("EXT_mesh_gpu_instancing")), "is not supported"),
    ] {
        assert!(message.contains(expected), "{message}");
    }
    let elsewhere = open("ramp.obj", RAMP).unwrap().sample(SQUARE).unwrap_err().to_string();
    assert!(elsewhere.contains("spans [100.0, -50.0] to [110.0, -40.0]"), "{elsewhere}");
}

#[test]
fn limits_are_checked_before_the_memory_or_time_is_spent() {
    let mut huge = png(|_| [0.0, 1.0]);
    huge[16..24].copy_from_slice([60_000_u32.to_be_bytes(); 2].as_flattened());
    let checksum = crc32fast::hash(&huge[12..29]);
    huge[29..33].copy_from_slice(&checksum.to_be_bytes());
    assert!(refusal("huge.png", huge).contains("60000 by 60000 pixels"));
    let heap =
        open("heap.obj", "v 0 0 0\nv 99 0 0\nv 0 0 99\n".to_owned() + &"f 1 2 3\n".repeat(10_000)).unwrap();
    assert!(heap.sample(heap.extent()).unwrap_err().to_string().contains("too many large faces"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn a_damaged_file_is_refused_by_name_or_gives_sound_ground(
        format in 0..4_usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), b'0'..=b'9']), 1..4),
        kept in prop::option::weighted(0.1, any::<prop::sample::Index>()),
    ) {
        let (json, buffer) = gltf_ramp();
        let (name, mut bytes) = match format {
            0 => ("a.obj", RAMP.into()),
            1 => ("a.glb", glb(&json, buffer)),
            2 => ("a.tif", tiff::<GrayI16>(&[1, 2, 3, 4, 5, -9999], Compression::Lzw)),
            _ => ("a.png", png(|at| [0.5 + 0.01 * at.x, 1.0])),
        };
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        bytes.truncate(kept.map_or(usize::MAX, |kept| kept.index(bytes.len())));
        match open(name, bytes) {
            Err(error) => prop_assert!(error.to_string().contains(name), "{error}"),
            Ok(site) => {
                let field = Field { centre: site.extent().centre, ..SQUARE };
                if let Ok((terrain, holes)) = site.sample(field) {
                    prop_assert!(terrain.heights.iter().all(|height| height.is_finite()));
                    let outlines = rough::outlines(&terrain, &holes, field, 25.0).unwrap();
                    prop_assert!(outlines.iter().all(|outline| outline.len() >= 3));
                }
            }
        }
    }
}
