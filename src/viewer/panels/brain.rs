//! The followed walker's last thought, from its senses through its rules to its outputs.

use egui::{Align, Align2, Frame, Layout, RichText, Shape, Ui, vec2};

use super::chart::Chart;
use super::widgets::{figure, filled, gauge, heading, note};
use crate::brain::{Outline, Reasoning, Senses};
use crate::viewer::colours::{ACCENT, FAINT, TERMS, TEXT};

pub fn senses(ui: &mut Ui, outline: &Outline, reasoning: &Reasoning, senses: &[f32]) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    let mut memberships = reasoning.memberships.iter();
    for input in &outline.inputs {
        let (name, value, [low, high]) = (Senses::NAMES[input.sense], senses[input.sense], input.range);
        titled(ui, name, &figure(Some(value.into())));
        // The ends of the range are written below zero.
        let chart = Chart::new(ui, &format!("{name} curves"), 50.0, input.range, [-0.36, 1.0]);
        ui.horizontal_wrapped(|ui| {
            for (((term, curve), &truth), &colour) in
                input.terms.iter().zip(&mut memberships).zip(TERMS.iter().cycle())
            {
                let x = |step: usize| low + (high - low) * step as f32 / (curve.len() - 1) as f32;
                let colour = colour.gamma_multiply(if truth > 0.0 { 1.0 } else { 0.55 });
                if ui.is_rect_visible(chart.response.rect) {
                    chart.curve(curve.iter().enumerate().map(|(step, &y)| (x(step), y)), colour);
                    chart.painter.circle_filled(chart.at(value, truth), 3.0, colour);
                }
                ui.label(RichText::new(format!("{term} {truth:.2} ")).size(12.0).color(colour));
            }
        });
        chart.mark(value);
        chart.label(Align2::LEFT_BOTTOM, figure(Some(low.into())));
        chart.label(Align2::RIGHT_BOTTOM, figure(Some(high.into())));
    }
    heading(ui, "Senses that this brain ignores");
    for (sense, name) in Senses::NAMES.into_iter().enumerate() {
        if outline.inputs.iter().all(|input| input.sense != sense) {
            gauge(ui, name, &figure(Some(senses[sense].into())), 0.0);
        }
    }
}

/// In the order of the file, so that none moves while the walker thinks.
pub fn rules(ui: &mut Ui, outline: &Outline, reasoning: &Reasoning) {
    let id = ui.make_persistent_id("only firing");
    let mut only_firing = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    ui.checkbox(&mut only_firing, "Only those that fire");
    ui.data_mut(|data| data.insert_temp(id, only_firing));
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().interact_size.y = 14.0;
    let rules = outline.rules.iter().zip(reasoning.strengths.iter().copied());
    let rules: Vec<_> = rules.filter(|&(_, strength)| strength > 0.0 || !only_firing).collect();
    for block in rules.chunk_by(|(one, _), (next, _)| one.block == next.block) {
        heading(ui, &block[0].0.block);
        for &(rule, strength) in block {
            let (behind, colour) = (ui.painter().add(Shape::Noop), if strength > 0.0 { TEXT } else { FAINT });
            let card = Frame::new().inner_margin(vec2(6.0, 4.0)).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.horizontal(|ui| {
                    ui.label(RichText::new(format!("line {}", rule.line)).small().color(FAINT));
                    let value = RichText::new(format!("{strength:.2}")).monospace().color(colour);
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(value));
                });
                ui.label(RichText::new(&rule.text).size(12.0).color(colour));
            });
            ui.painter().set(behind, Shape::Vec(filled(card.response.rect, strength).into()));
        }
    }
}

pub fn outputs(ui: &mut Ui, outline: &Outline, reasoning: &Reasoning) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for ((name, terms), (value, truths)) in outline.outputs.iter().zip(&reasoning.outputs) {
        titled(ui, name, &figure(value.map(f64::from)));
        truths.iter().for_each(|&(term, truth)| gauge(ui, &terms[term], &format!("{truth:.2}"), truth));
    }
    ui.add_space(8.0);
    note(ui, "Under each output is how true the rules make each of its terms.");
}

fn titled(ui: &mut Ui, name: &str, value: &str) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.label(name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(RichText::new(value).monospace().color(ACCENT))
        });
    });
}
