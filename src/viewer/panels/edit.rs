//! The tab that lays out a shot.

use egui::{Button, Ui};

use super::group;
use super::widgets::{choice, heading, note};
use crate::anim::Ground;
use crate::math::{DT, Vec3};
use crate::scene::Viewpoint;
use crate::viewer::editing::{Chosen, Edit, Kind, Tool, Way};
use crate::viewer::loading::Recipe;
use crate::viewer::studio::Studio;

const TOOLS: [(Tool, &str); 8] = [
    (Tool::Select, "Select"),
    (Tool::Draw(Kind::Area), "Area"),
    (Tool::Draw(Kind::Wall), "Wall"),
    (Tool::Draw(Kind::Obstacle), "Obstacle"),
    (Tool::Draw(Kind::Route), "Route"),
    (Tool::Draw(Kind::Queue), "Queue"),
    (Tool::Draw(Kind::Seats), "Seats"),
    (Tool::Draw(Kind::Event), "Event"),
];

pub fn show(studio: &mut Studio, ui: &mut Ui) {
    let Some(document) = &studio.editor.document else {
        return note(
            ui,
            "Only a scene can be edited. Choose one, or drop a set (.obj or .glb) on the window to begin one.",
        );
    };
    let ways =
        [(Way::Undo, "Undo"), (Way::Redo, "Redo")].map(|(way, name)| (way, name, document.can_go(way)));
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        for (way, name, is_open) in ways {
            if ui.add_enabled(is_open, Button::new(name)).clicked() {
                studio.undo(way);
            }
        }
        lock(studio, ui);
    });
    heading(ui, "Draw");
    for row in TOOLS.chunks(4) {
        choice(ui, studio.editor.tool(), row).into_iter().for_each(|tool| studio.editor.take_up(tool));
    }
    note(ui, hint(studio.editor.tool()));
    let edits = [chosen(studio, ui), group::show(studio, ui), hidden(studio, ui), camera(studio, ui)];
    edits.into_iter().flatten().for_each(|edit| studio.edit(edit));
}

fn hint(tool: Tool) -> &'static str {
    match tool {
        Tool::Select => "Click a walker. Drag a coloured dot to move a point, or a white one to move all.",
        Tool::Draw(Kind::Area | Kind::Obstacle) => "Drag from one corner to the other.",
        Tool::Draw(Kind::Wall) => "Click each corner, then press Enter.",
        Tool::Draw(Kind::Route) => {
            "Click each stop of the group below: ground, an area, a queue or seats. Then press Enter."
        }
        Tool::Draw(Kind::Queue) => "Click from its head backwards, then press Enter.",
        Tool::Draw(Kind::Seats) => "Drag along the front edge. From left to right, they face you.",
        Tool::Draw(Kind::Event) => {
            "Click its place. It happens at the playhead: all look, and run for the exits."
        }
        Tool::Draw(Kind::Start) => "Click where it is to start.",
        Tool::Mark => "Click where it is to be at the playhead's time.",
    }
}

fn lock(studio: &mut Studio, ui: &mut Ui) {
    let recipe = studio.loader.latest().clone();
    let name = if recipe.keep.is_some() { "Lock again" } else { "Lock the take" };
    let button = ui.add_enabled(studio.saver.job().is_none() && !studio.loader.is_busy(), Button::new(name));
    if button.on_hover_text("Record it, and from now on simulate only those whom an edit reaches").clicked() {
        studio.lock();
    }
    if let Some(take) = &recipe.keep
        && ui.button("Unlock").on_hover_text(format!("Edits are retakes of {}", take.display())).clicked()
    {
        studio.loader.load(Recipe { keep: None, ..recipe });
    }
}

fn chosen(studio: &mut Studio, ui: &mut Ui) -> Option<Edit> {
    let editor = &mut studio.editor;
    let Some(Chosen::Walker(id)) = editor.chosen else {
        heading(ui, &editor.chosen_shape()?.name);
        return ui.button("Delete").clicked().then(|| editor.delete())?;
    };
    let stage = studio.show.stage();
    heading(ui, &format!("Walker {id}, of {}", stage.group(stage.member(id))));
    let mark = format!("Mark at {:.1} s", studio.show.playhead.frame() as f32 * DT);
    let row = ui.horizontal(|ui| {
        for (tool, name) in [(Tool::Draw(Kind::Start), "Move start"), (Tool::Mark, &mark)] {
            if ui.add(Button::new(name).selected(editor.tool() == tool)).clicked() {
                editor.take_up(tool);
            }
        }
        ui.button("Hide").clicked()
    });
    row.inner.then(|| editor.delete())?
}

fn hidden(studio: &Studio, ui: &mut Ui) -> Option<Edit> {
    let ids: Vec<u32> = studio
        .show
        .stage()
        .cast
        .iter()
        .filter(|member| member.hidden)
        .map(|member| member.id)
        .take(24)
        .collect();
    ids.first().map(|_| heading(ui, "Hidden"))?;
    let shown = ui.horizontal_wrapped(|ui| {
        ids.into_iter().filter(|id| ui.button(format!("Show {id}")).clicked()).last()
    });
    let (id, master) = (shown.inner?, &studio.show.master);
    let is_group_hidden = master.scenario.as_ref()?.group(master.stage.member(id)).role.hidden;
    Some(Edit::Walker(id, "hide", is_group_hidden.then(|| false.into())))
}

fn camera(studio: &Studio, ui: &mut Ui) -> Option<Edit> {
    heading(ui, "Camera");
    let (stage, time) = (studio.show.stage(), studio.show.playhead.frame() as f32 * DT);
    let buttons = ["Save the camera".into(), format!("Key at {time:.1} s")];
    let [saves, is_key] = ui.horizontal(|ui| buttons.map(|name: String| ui.button(name).clicked())).inner;
    let camera = studio.views.first().filter(|_| saves || is_key)?.camera;
    // In a set they are its own heights, and elsewhere they are over the ground.
    let [position, look_at] = [camera.eye, camera.focus].map(|point| {
        let point = Vec3::from_array(point.to_array());
        point - Vec3::Y * if stage.venue.is_some() { 0.0 } else { stage.terrain.height(point.flat()) }
    });
    let (field_of_view, roll) = (camera.field_of_view.to_degrees(), camera.roll.to_degrees());
    Some(Edit::Camera {
        viewpoint: Viewpoint { time, position, look_at, field_of_view, roll, ..Viewpoint::default() },
        is_key,
    })
}
