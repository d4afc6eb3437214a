//! What the exports of a released run hold beside its joints, and what they call it.

use std::collections::BTreeSet;

use gltf::{Gltf, Semantic};
use serde_json::Value;

use super::fixtures::{QUARRY, RUNS, Run, TOLERANCE, YARD, assert_holds, distance, json, read};
use crate::common::Desk;

/// In the folder `out`.
fn exported(run: Run, flags: &str) -> Desk {
    let desk = run.desk();
    desk.succeed(&format!("export {} {} -o out --format {flags}", run.0, run.only()));
    desk
}

fn text(desk: &Desk, name: &str) -> String {
    String::from_utf8(desk.read(&format!("out/{name}"))).unwrap()
}

/// Checks that each name in one `part` of the pin is among those `found`.
fn assert_names_kept(run: Run, part: &str, found: impl IntoIterator<Item = String>) {
    let pinned: BTreeSet<String> = serde_json::from_value(run.pinned(part)).unwrap();
    let found = found.into_iter().collect();
    // Of USD's prims, those of the stage are promised. Materials were one to a colour, and are now shared.
    let is_promised = |name: &&String| {
        part != "usd prims" || name.starts_with("/Crowd") && !name.starts_with("/Crowd/Looks/")
    };
    let lost: Vec<_> = pinned.difference(&found).filter(is_promised).collect();
    assert!(!pinned.is_empty() && lost.is_empty(), "{} has lost these {part}: {lost:?}", run.0);
}

/// Checks that each point in one `part` of the pin is among those `found`.
fn assert_points_kept(run: Run, part: &str, found: &[[f64; 3]]) {
    let pinned: Vec<[f64; 3]> = serde_json::from_value(run.pinned(part)).unwrap();
    let is_lost = |&&point: &&[f64; 3]| !found.iter().any(|&own| distance(own, point) <= TOLERANCE);
    let lost: Vec<_> = pinned.iter().filter(is_lost).collect();
    assert!(!pinned.is_empty() && lost.is_empty(), "{} has lost these of its {part}: {lost:?}", run.0);
}

fn bytes<'a>(glb: &'a Gltf, view: &gltf::buffer::View) -> &'a [u8] {
    &glb.blob.as_ref().unwrap()[view.offset()..][..view.length()]
}

fn vertices(glb: &Gltf, mesh: &str) -> Vec<[f64; 3]> {
    let mesh = glb.meshes().find(|own| own.name() == Some(mesh)).unwrap_or_else(|| panic!("no {mesh}"));
    let positions = mesh.primitives().flat_map(|primitive| {
        let accessor = primitive.get(&Semantic::Positions).unwrap();
        let view = accessor.view().unwrap();
        bytes(glb, &view)[accessor.offset()..].chunks(view.stride().unwrap_or(12)).take(accessor.count())
    });
    positions
        .map(|at| std::array::from_fn(|axis| f32::from_le_bytes(at.as_chunks().0[axis]).into()))
        .collect()
}

fn glb_json(desk: &Desk) -> Value {
    json(gltf::Glb::from_slice(&desk.read("out/crowd.glb")).unwrap().json)
}

/// The path of each prim that a layer defines or overrides.
fn prims(layer: &str) -> Vec<String> {
    let (mut paths, mut scopes, mut next) = (Vec::new(), Vec::new(), "");
    for line in layer.lines().map(str::trim) {
        if ["def ", "over ", "class "].iter().any(|word| line.starts_with(word)) {
            next = line.split('"').nth(1).unwrap();
            paths.push(format!("/{}", [&scopes[..], &[next]].concat().join("/")));
        }
        for brace in line.matches(['{', '}']) {
            if brace == "{" { scopes.push(std::mem::take(&mut next)) } else { _ = scopes.pop() }
        }
    }
    paths
}

#[test]
fn a_bvh_export_keeps_its_files_cast_and_ground() {
    for run in RUNS {
        let desk = exported(run, "bvh");
        assert_names_kept(run, "bvh files", desk.list("out"));
        assert_holds(&json(desk.read("out/cast.json")), &run.pinned("cast"), run.0, |_| TOLERANCE);
        let vertex = |line: &str| {
            let numbers: Vec<f64> = line.strip_prefix("v ")?.split(' ').map(|n| n.parse().unwrap()).collect();
            Some(numbers.try_into().unwrap())
        };
        let ground: Vec<[f64; 3]> = text(&desk, "terrain.obj").lines().filter_map(vertex).collect();
        assert_points_kept(run, "ground", &ground);
    }
}

#[test]
fn a_hidden_walker_stays_out_of_an_export() {
    let desk = YARD.desk();
    desk.succeed("export yard.run --format bvh --frames 0 -o out");
    let cast = json(desk.read("out/cast.json"));
    let ids: Vec<_> = cast["agents"].as_array().unwrap().iter().map(|agent| &agent["id"]).collect();
    assert_eq!(ids, [3, 4, 5, 7, 8, 9]);
}

#[test]
fn a_gltf_export_keeps_its_nodes_and_their_properties() {
    for run in [YARD, QUARRY] {
        let glb = glb_json(&exported(run, "gltf"));
        let nodes = glb["nodes"].as_array().unwrap();
        assert_names_kept(
            run,
            "gltf nodes",
            nodes.iter().filter_map(|node| Some(node["name"].as_str()?.into())),
        );
        assert_eq!(glb["animations"][0]["name"], "crowd");
        for agent in run.pinned("cast")["agents"].as_array_mut().unwrap() {
            let file = agent.as_object_mut().unwrap().remove("file").unwrap();
            let name = file.as_str().unwrap().trim_end_matches(".bvh");
            let node = nodes.iter().find(|node| node["name"] == name).unwrap();
            assert_holds(&node["extras"], agent, name, |_| TOLERANCE);
        }
    }
}

#[test]
fn walls_and_obstacles_are_exported_where_they_stood() {
    let glb = Gltf::from_slice(&exported(YARD, "gltf --frames 0").read("out/crowd.glb")).unwrap();
    assert_points_kept(YARD, "obstacles", &vertices(&glb, "obstacles"));
}

#[test]
fn a_character_keeps_its_mesh_materials_and_the_bytes_of_its_textures() {
    let textures = ["inputs/cloth.png", "inputs/skin.jpg"].map(read);
    let desk = exported(QUARRY, "gltf --frames 0");
    let glb = Gltf::from_slice(&desk.read("out/crowd.glb")).unwrap();
    assert_points_kept(QUARRY, "puppet", &vertices(&glb, "puppet"));
    let images = glb.images().map(|image| match image.source() {
        gltf::image::Source::View { view, .. } => bytes(&glb, &view),
        gltf::image::Source::Uri { uri, .. } => panic!("{uri} is outside the file"),
    });
    assert!(images.eq(&textures));
    assert_holds(&glb_json(&desk), &QUARRY.pinned("materials"), QUARRY.0, |_| 0.002);

    let desk = exported(QUARRY, "usd --frames 0");
    let files = desk.list("out").into_iter().filter(|name| name.starts_with("crowd.texture_"));
    assert!(files.map(|name| desk.read(&format!("out/{name}"))).eq(textures));
}

#[test]
fn a_usd_export_keeps_its_layers_prim_paths_and_properties() {
    for run in [YARD, QUARRY] {
        let desk = exported(run, "usd --fps 2");
        assert_names_kept(run, "usd files", desk.list("out"));
        let layers = desk.list("out").into_iter().filter(|name| name.ends_with(".usda"));
        let layers: Vec<_> = layers.map(|name| text(&desk, &name)).collect();
        assert_names_kept(run, "usd prims", layers.iter().flat_map(|layer| prims(layer)));
        let words = layers.iter().flat_map(|layer| layer.split([' ', '"']));
        let names = words.filter(|word| word.starts_with("userProperties:") || word.starts_with("Hips"));
        assert_names_kept(run, "usd properties and joints", names.map(String::from));
    }
}

#[test]
fn trajectories_keep_their_columns_paths_and_actions() {
    for run in RUNS {
        let (pinned, found) = (run.pin("csv"), text(&exported(run, "csv --fps 3"), "crowd.csv"));
        assert_eq!(found.lines().count(), pinned.lines().count(), "{}", run.0);
        let columns: Vec<_> = pinned.lines().next().unwrap().split(',').collect();
        for (row, pinned_row) in found.lines().zip(pinned.lines()) {
            let mut cells = row.split(',');
            for (&column, pinned) in columns.iter().zip(pinned_row.split(',')) {
                let cell = cells.next().unwrap_or_default();
                let is_kept = match (cell.parse::<f64>(), pinned.parse::<f64>()) {
                    (Ok(new), Ok(old)) => {
                        (new - old).abs() <= if column == "heading_deg" { 0.1 } else { TOLERANCE }
                    }
                    _ => cell == pinned,
                };
                assert!(is_kept, "{}: the {column} of {row} was {pinned}", run.0);
            }
        }
    }
}

#[test]
fn a_pedpy_export_keeps_its_name_and_heading() {
    let found = text(&exported(YARD, "pedpy --fps 3"), "crowd.txt");
    assert!(found.contains("# framerate: 3\n") && found.contains("# id frame x/m y/m z/m\n"), "{found}");
    let rows = found.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(' ').count());
    assert!(rows.eq(YARD.pin("csv").lines().skip(1).map(|_| 5)), "{found}");
}
