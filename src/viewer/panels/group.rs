//! The main settings of one group.

use std::ops::RangeInclusive;

use egui::{ComboBox, DragValue, Grid, Ui};
use toml_edit::{Item, Value};

use super::widgets::heading;
use crate::viewer::editing::{Address, Edit, Kind, as_number, list, number};
use crate::viewer::studio::Studio;

/// Each its key, its name, its range and whether it is whole. A 0 stands for none.
const NUMBERS: [(&str, &str, RangeInclusive<f32>, bool); 6] = [
    ("count", "People", 1.0..=200_000.0, true),
    ("party", "In parties of", 0.0..=8.0, true),
    ("child_height", "Children, m", 0.0..=1.8, false),
    ("speed", "Speed, m/s", 0.0..=6.0, false),
    ("rate", "Entering a second", 0.0..=100.0, false),
    ("begin", "From second", 0.0..=86_400.0, false),
];
const PROPS: [&str; 4] = ["none", "bag", "suitcase", "phone"];

type Settings = Vec<(&'static str, Option<Value>)>;

pub fn show(studio: &mut Studio, ui: &mut Ui) -> Option<Edit> {
    heading(ui, "Group");
    let (editor, stage) = (&mut studio.editor, studio.show.stage());
    let toml = &editor.document.as_ref()?.toml;
    let groups: Vec<&Item> = Address::of("group").each(toml).map(|(_, group)| group).collect();
    let name = |index: usize| {
        groups.get(index).and_then(|group| group.get("name")?.as_str()).unwrap_or(&stage.groups[0])
    };
    let (count, mut index) = (groups.len().max(1), editor.group.min(groups.len().max(1) - 1));
    let row = ui.horizontal(|ui| {
        let list = ComboBox::from_id_salt("group").width(106.0).truncate();
        list.show_index(ui, &mut index, count, name).accessible_name("Group list");
        [ui.button("Add a group").clicked(), ui.add_enabled(count > 1, egui::Button::new("Remove")).clicked()]
    });
    editor.group = if row.inner[0] { count } else { index };
    let given = |key: &str| groups.get(index).and_then(|group| group.get(key)?.as_value());
    let named = |kind: Kind| {
        let mut names: Vec<&str> = editor
            .shapes
            .iter()
            .filter(|shape| shape.kind == kind)
            .map(|shape| shape.name.as_str())
            .collect();
        names.dedup();
        names
    };
    let settings = Grid::new("group").min_col_width(116.0).show(ui, |ui| {
        let mut settings = Settings::new();
        for (key, name, range, is_whole) in NUMBERS {
            let otherwise = if key == "count" { stage.cast.len() as f32 } else { 0.0 };
            let new = quantity(ui, name, given(key), otherwise, range, is_whole);
            settings.extend(new.map(|new| (key, (new > 0.0).then(|| number(new)))));
        }
        let (areas, seats) = (named(Kind::Area), named(Kind::Seats));
        if let Some(start) = one_of(
            ui,
            "Starts in",
            given("area").or(given("seated")),
            "anywhere",
            &[&areas[..], &seats].concat(),
        ) {
            let is_seated = start.is_some_and(|start| !areas.contains(&start));
            let others = ["area", "seated", "formation", "starts"]
                .into_iter()
                .chain(["rate", "begin"].into_iter().filter(|_| is_seated));
            let key = if is_seated { "seated" } else { "area" };
            settings.extend(
                others
                    .filter(|&other| other != key)
                    .map(|other| (other, None))
                    .chain([(key, start.map(Value::from))]),
            );
        }
        if let Some(exit) = one_of(ui, "Leaves by", given("exit"), "nowhere", &areas) {
            settings.extend([("then", None), ("exit", exit.map(Value::from))]);
        }
        let mut carries = given("props").is_some();
        ui.label("");
        if ui.checkbox(&mut carries, "Carry things").changed() {
            settings.push(("props", carries.then(|| list(PROPS.map(Value::from)))));
        }
        settings
    });
    match row.inner {
        [true, _] => Some(Edit::AddGroup),
        [_, true] => Some(Edit::Set(Address::of("group").index(index), None)),
        _ => (!settings.inner.is_empty()).then(|| Edit::Group(index, settings.inner)),
    }
}

/// A new one is returned only when it is let go. What the file gives as a range or a list is shown as it is written.
fn quantity(
    ui: &mut Ui,
    name: &str,
    given: Option<&Value>,
    otherwise: f32,
    range: RangeInclusive<f32>,
    is_whole: bool,
) -> Option<f32> {
    ui.weak(name);
    let (id, value) = (ui.make_persistent_id(name), given.and_then(as_number).unwrap_or(otherwise));
    let mut draft = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(value);
    let words = |number: f64, _| match given {
        _ if number > 0.0 => format!("{}", (number * 100.0).round() / 100.0),
        Some(written) if as_number(written).is_none() => {
            written.clone().decorated("", "").to_string().chars().take(18).collect()
        }
        _ => "–".into(),
    };
    let field = DragValue::new(&mut draft)
        .range(range)
        .speed(if is_whole { 0.2 } else { 0.01 })
        .max_decimals(if is_whole { 0 } else { 2 });
    let field = field.clamp_existing_to_range(false).update_while_editing(false).custom_formatter(words);
    let is_held = ui.add_sized([130.0, 20.0], field).accessible_name(name).dragged();
    ui.end_row();
    if is_held {
        ui.data_mut(|data| data.insert_temp(id, draft));
    }
    (!is_held && draft != value).then(|| if is_whole { draft.round() } else { draft })
}

/// Returns what was chosen: one of the `names`, or `none`.
fn one_of<'a>(
    ui: &mut Ui,
    name: &str,
    given: Option<&Value>,
    none: &str,
    names: &[&'a str],
) -> Option<Option<&'a str>> {
    ui.weak(name);
    let shown =
        given.map_or(none.into(), |given| given.as_str().map_or_else(|| given.to_string(), str::to_owned));
    let list = ComboBox::from_id_salt(name).width(130.0).truncate().selected_text(&shown).show_ui(ui, |ui| {
        let options = [None].into_iter().chain(names.iter().copied().map(Some));
        options
            .filter(|own| ui.selectable_label(own.unwrap_or(none) == shown, own.unwrap_or(none)).clicked())
            .last()
    });
    list.response.accessible_name(name);
    ui.end_row();
    list.inner.flatten()
}
