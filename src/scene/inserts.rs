//! The plan and the lists of starts, which a scene gives as text or as files.
//!
//! A file's text is put into the scene's in place of its path, on the same line. A run, which stores the scene, thus
//! needs neither file.

use std::path::{Path, PathBuf};

use super::places::{Area, REACH};
use super::plan::Plan;
use super::table::{self, Table, Value};
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::import::{Start, parse_starts};
use crate::world::obstacles::{Footprint, Obstacle, Style, Wall};
use crate::world::{Region, Zone};

/// Metres, of the walls round a plan.
const THICKNESS: f32 = 0.1;
const HEIGHT: f32 = 1.0;
/// The most bytes in a scene file or one of these, and in all of them together.
pub const SIZE_LIMIT: u64 = 1 << 20;
const MOST: usize = 4 * SIZE_LIMIT as usize;

/// The `text` of a scene in a `folder` with these files in it, and their paths.
pub fn insert_files(text: &str, folder: &Path) -> Result<(String, Vec<PathBuf>)> {
    let entries = table::parse(text)?;
    let scene = Table::root(text, entries.get_ref());
    let lists = scene.tables("group")?.into_iter().filter_map(|group| group.get("starts"));
    let mut values: Vec<_> = scene.get("plan").into_iter().chain(lists).collect();
    values.sort_by_key(|value| value.span().start);
    let (mut whole, mut paths) = (text.to_owned(), Vec::new());
    for (value, name) in values.into_iter().rev().filter_map(|value| Some((value, path_in(value)?))) {
        let path = folder.join(name);
        let own = read_text(&path, SIZE_LIMIT)? + "\n";
        let fault = if value.key == "plan" {
            Plan::parse(&own, REACH).err()
        } else {
            parse_starts(&own, REACH).err()
        };
        fault.map_or(Ok(()), |error| Err(error.in_file(&path)))?;
        // JSON's strings are TOML's, and keep to one line.
        whole.replace_range(value.span(), &serde_json::Value::from(own).to_string());
        if whole.len() > MOST {
            return Err(value.blame(Error::new(format!(
                "a scene has at most {} KiB with its plan and starts",
                MOST / 1024
            ))));
        }
        paths.push(path);
    }
    Ok((whole, paths))
}

/// Rows have line ends, and WKT ends in a bracket.
fn path_in(value: Value<'_>) -> Option<&str> {
    value.as_text().filter(|text| !text.contains('\n') && !text.trim_end().ends_with(')'))
}

fn read<T>(value: Value, parse: fn(&str, f32) -> Result<T>) -> Result<T> {
    let text =
        value.as_text().ok_or_else(|| value.refuse("a path in quotes, or else the text of such a file"))?;
    parse(text, REACH).map_err(|error| value.blame(error))
}

pub fn starts(value: Value) -> Result<Vec<Start>> {
    read(value, parse_starts)
}

/// The ground of a plan, and the walls round it with the solids in its holes.
pub fn plan(value: Value) -> Result<(Area, Vec<Obstacle>)> {
    let Plan { outlines, holes } = read(value, Plan::parse)?;
    let wall = |outline: &Region| {
        let mut points = outline.outline();
        points.push(points[0]);
        let outside = Wall { points, thickness: THICKNESS }.faces().into_iter().map(|[left, _]| left);
        Footprint::Wall(Wall { points: outside.collect(), thickness: THICKNESS })
    };
    let footprints = outlines.iter().map(wall).chain(holes.into_iter().map(Footprint::Solid));
    let obstacles = footprints
        .map(|footprint| Obstacle { footprint, height: HEIGHT, style: Style::Stone, floor: [0.0; 2] })
        .collect();
    let zones = outlines.into_iter().map(|region| Zone { region, y: None }).collect();
    Ok((Area { name: "the plan".into(), zones, origin: value.origin() }, obstacles))
}
