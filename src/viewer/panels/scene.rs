//! The tab that chooses the crowd, its feet and the overlays.

use std::path::Path;

use egui::{ComboBox, Grid, Key, TextEdit, Ui};

use super::widgets::{choice, heading, note, number};
use crate::anim::feet::FeetMode;
use crate::bake::sets;
use crate::scene::Scene;
use crate::viewer::overlays::Overlay;
use crate::viewer::studio::Studio;

const FIELD_WIDTH: f32 = 200.0;

pub fn show(studio: &mut Studio, path: &mut String, ui: &mut Ui) {
    heading(ui, "Crowd");
    Grid::new("crowd").min_col_width(64.0).show(ui, |ui| crowd(studio, path, ui));
    if studio.show.master.is_recorded() {
        note(ui, "This is a recorded run, so only its feet and its characters can change.");
    }
    heading(ui, "Feet");
    let modes = FeetMode::ALL.map(|mode| (mode, mode.name()));
    choice(ui, studio.show.feet(), &modes).into_iter().for_each(|feet| studio.set_feet(feet));
    heading(ui, "Side by side with");
    let (feet, others) = (studio.show.feet(), modes.iter().filter(|(mode, _)| *mode != studio.show.feet()));
    let others: Vec<_> =
        [(None, "nothing")].into_iter().chain(others.map(|&(mode, name)| (Some(mode), name))).collect();
    if let Some(compared) = choice(ui, studio.show.compared(), &others) {
        studio.show.set_modes(feet, compared);
    }
    heading(ui, "Overlays");
    Grid::new("overlays").min_col_width(130.0).show(ui, |ui| {
        for (key, overlay) in (1..).zip(Overlay::ALL) {
            let (name, meaning) = overlay.words();
            ui.checkbox(studio.overlays.switch(overlay), name).on_hover_text(format!("{meaning} ({key})"));
            if key % 2 == 0 {
                ui.end_row();
            }
        }
    });
    if let Some([low, high]) = studio.show.stage().venue.as_ref().map(|venue| venue.corners) {
        let mut cut = studio.cut.unwrap_or(high.y);
        ui.add(
            egui::Slider::new(&mut cut, low.y..=high.y)
                .text("Cut away above")
                .suffix(" m")
                .fixed_decimals(1)
                .clamping(egui::SliderClamping::Edits),
        );
        studio.cut = Some(cut).filter(|&cut| cut < high.y - 0.05);
    }
    ui.add_space(8.0);
    note(
        ui,
        "Click a walker to see its feet and its brain. Drop a scene, run, brain, capture, set or character on the window. Scene and brain files reload when they are saved.",
    );
}

fn crowd(studio: &mut Studio, path: &mut String, ui: &mut Ui) {
    let (stage, is_live) = (studio.show.stage().clone(), !studio.show.master.is_recorded());
    let mut recipe = studio.loader.latest().clone();
    if let Some(name) = row(ui, "Scene", true, |ui| list(ui, "Scene", &recipe.source, Scene::names())) {
        recipe = recipe.with_source(name);
    }
    let overrides = &mut recipe.overrides;
    let seed = overrides.seed.filter(|_| is_live).unwrap_or(stage.seed);
    let new_seed = row(ui, "Seed", is_live, |ui| {
        let typed = number(ui, "Seed", seed, 0..=u64::MAX);
        ui.button("Next seed").clicked().then(|| seed.wrapping_add(1)).or(typed)
    });
    overrides.seed = new_seed.or(overrides.seed);
    let agents = overrides.agents.filter(|_| is_live).unwrap_or(stage.cast.len() as u32);
    let new_agents =
        row(ui, "Walkers", is_live, |ui| number(ui, "Crowd size", agents.into(), 1..=u32::MAX.into()));
    overrides.agents = new_agents.map(|agents| agents as u32).or(overrides.agents);
    let clips = stage.set_names();
    if let Some(name) = row(ui, "Clips", is_live, |ui| list(ui, "Clips", Path::new(&clips), sets::names())) {
        overrides.clips = Some(name.into());
    }
    overrides.characters.retain(|file| !row(ui, "Character", true, |ui| is_removed(ui, file)));
    overrides.brain.take_if(|file| row(ui, "Brain", is_live, |ui| is_removed(ui, file)));
    if recipe != *studio.loader.latest() {
        studio.loader.load(recipe);
    }
    let field = TextEdit::singleline(path).hint_text("a path, then Enter");
    let field = row(ui, "Open", true, |ui| {
        ui.add_sized([FIELD_WIDTH, 22.0], field.align(egui::Align2::LEFT_CENTER)).accessible_name("Open")
    });
    // Windows copies a path in quotes.
    let path = path.trim().trim_matches('"');
    if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !path.is_empty() {
        studio.open(&[path.into()]);
    }
}

fn row<T>(ui: &mut Ui, name: &str, is_enabled: bool, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.weak(name);
    let inner = ui.add_enabled_ui(is_enabled, |ui| {
        ui.set_max_width(FIELD_WIDTH);
        ui.horizontal(contents).inner
    });
    ui.end_row();
    inner.inner
}

/// Shows a `file` that replaces the scene's own.
fn is_removed(ui: &mut Ui, file: &str) -> bool {
    let name = last_part(Path::new(file));
    let button =
        ui.button("×").accessible_name(format!("Remove {name}")).on_hover_text("Use the scene's own");
    ui.add(egui::Label::new(name).truncate());
    button.clicked()
}

/// Returns the name that was chosen.
fn list<'a>(
    ui: &mut Ui,
    name: &str,
    current: &Path,
    names: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let list = ComboBox::from_id_salt(name).width(FIELD_WIDTH).truncate().selected_text(last_part(current));
    let list = list.show_ui(ui, |ui| {
        names.fold(None, |chosen, name| {
            ui.selectable_label(current == name, name).clicked().then_some(name).or(chosen)
        })
    });
    list.response.accessible_name(format!("{name} list"));
    list.inner.flatten()
}

fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}
