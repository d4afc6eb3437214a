//! The keys and the columns that scripts read. There may be more, but none may go or change its type.

use serde_json::Value;

use super::fixtures::{YARD, json, quoted, text};
use crate::common::Desk;

/// A `shape` is an object of shapes, a list of the one shape that all items have, or names of types between bars.
fn assert_shape(found: &Value, shape: &Value, at: &str) {
    match (found, shape) {
        (Value::Object(found), Value::Object(shape)) => {
            for (key, shape) in shape {
                let found = found.get(key).unwrap_or_else(|| panic!("{at} has lost `{key}`"));
                assert_shape(found, shape, &format!("{at}.{key}"));
            }
        }
        (Value::Array(items), Value::Array(shape)) => {
            assert!(!items.is_empty() || shape.is_empty(), "{at} has no item to check");
            for shape in shape {
                items.iter().for_each(|item| assert_shape(item, shape, &format!("{at}[]")));
            }
        }
        _ => {
            let is = |kind| match kind {
                "text" => found.is_string(),
                "whole" => found.is_i64() || found.is_u64(),
                "number" => found.is_number(),
                "boolean" => found.is_boolean(),
                "null" => found.is_null(),
                _ => panic!("{kind} is no type"),
            };
            let is_kept = shape.as_str().is_some_and(|kinds| kinds.split('|').any(is));
            assert!(is_kept, "{at} is {found}, and was {shape}");
        }
    }
}

fn assert_keys_kept(output: &str, found: impl AsRef<[u8]>) {
    assert_shape(&json(found), &json(text("interface/keys.json"))[output], output);
}

#[test]
fn stats_keeps_its_json_keys_and_csv_columns() {
    let desk = YARD.desk();
    assert_keys_kept("stats", desk.succeed("stats yard.run --feet off --json --csv each.csv"));
    let (table, pinned) = (String::from_utf8(desk.read("each.csv")).unwrap(), text("interface/stats.csv"));
    let (heading, pinned) = (table.lines().next().unwrap(), pinned.trim_end());
    assert!(format!("{heading},").starts_with(&format!("{pinned},")), "{heading}");
}

#[test]
fn bench_keeps_its_json_keys() {
    assert_keys_kept("bench", Desk::new().succeed("bench flat --agents 2 --seconds 1 --threads 1 --json"));
}

#[test]
fn clip_info_keeps_its_json_keys() {
    assert_keys_kept(
        "clip info",
        Desk::new().succeed(&format!("clip info {} --json", quoted("written/takes"))),
    );
}

#[test]
fn the_cast_of_a_new_scene_keeps_its_keys() {
    let desk = Desk::new();
    desk.succeed("export flat --agents 2 --seconds 0.1 --format bvh -o out");
    assert_keys_kept("cast.json", desk.read("out/cast.json"));
}
