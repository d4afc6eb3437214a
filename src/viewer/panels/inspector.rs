//! The panel about the followed walker.

use egui::{Align, Layout, Ui};

use super::widgets::{choice, gauge, heading, note, scrolling};
use super::{brain, plots};
use crate::anim::Side;
use crate::frame::{Purpose, Record};
use crate::stage::Stage;
use crate::viewer::studio::Studio;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Feet,
    Senses,
    Rules,
    Outputs,
}

pub fn show(studio: &mut Studio, tab: &mut Tab, ui: &mut Ui, id: u32) {
    let stage = studio.show.stage().clone();
    let (member, record) = (stage.member(id), studio.show.panes[0].moment().find(id).copied());
    ui.horizontal(|ui| {
        ui.heading(format!("Walker {id}"));
        if ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Let go").clicked()).inner {
            studio.operator.follow(None);
        }
    });
    let Some(record) = record else { return note(ui, "It is not present in this frame.") };
    let purpose = match record.purpose() {
        Purpose::Roam => "roaming",
        Purpose::Travel => "bound for a goal",
        Purpose::Wait => "waiting",
        Purpose::Arrived => "arrived",
    };
    let about = format!("{}  ·  {:.2} m  ·  {purpose}", stage.group(member), member.height);
    ui.add(egui::Label::new(egui::RichText::new(about).weak()).truncate());
    ui.add_space(2.0);
    let cameras = [(None, "Follow"), (Some(Side::Left), "Left foot"), (Some(Side::Right), "Right foot")];
    studio.operator.foot = choice(ui, studio.operator.foot, &cameras).unwrap_or(studio.operator.foot);
    ui.separator();
    let tabs =
        [(Tab::Feet, "Motion"), (Tab::Senses, "Senses"), (Tab::Rules, "Rules"), (Tab::Outputs, "Outputs")];
    *tab = choice(ui, *tab, &tabs).unwrap_or(*tab);
    let (senses, show) = (record.senses(), &mut studio.show);
    if *tab == Tab::Feet {
        return scrolling(ui, "motion", |ui| {
            plots::show(show, ui);
            layers(ui, &stage, &record);
        });
    }
    let Some(scenario) = &show.master.scenario else {
        return note(ui, "This version cannot read the scene or the brains that the run was recorded with.");
    };
    let reasoning = scenario.brain(member).explain(&senses);
    match *tab {
        Tab::Feet | Tab::Senses => {
            scrolling(ui, "senses", |ui| brain::senses(ui, &show.outlines[member.brain], &reasoning, &senses))
        }
        Tab::Rules => scrolling(ui, "rules", |ui| brain::rules(ui, &show.outlines[member.brain], &reasoning)),
        Tab::Outputs => {
            scrolling(ui, "outputs", |ui| brain::outputs(ui, &show.outlines[member.brain], &reasoning))
        }
    }
}

fn layers(ui: &mut Ui, stage: &Stage, record: &Record) {
    let (motion, set) = (record.motion(), stage.set(stage.member(record.id)));
    heading(ui, &format!("Action weights  ·  {}", motion.action.name()));
    ui.spacing_mut().item_spacing.y = 2.0;
    for layer in motion.layers.iter().filter(|layer| layer.weight > 0.0) {
        gauge(ui, &set.clips[layer.clip].name, &format!("{:.2}", layer.weight), layer.weight);
    }
}
