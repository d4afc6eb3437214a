//! The window's colours, and the style that gives them to egui.

use egui::{Color32, Context, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};

pub const PANEL: Color32 = Color32::from_rgb(24, 27, 33);
/// Behind a chart, and a button.
pub const WELL: Color32 = Color32::from_rgb(15, 17, 21);
pub const RAISED: Color32 = Color32::from_rgb(43, 48, 58);
/// Behind words that lie over the picture.
pub const GLASS: Color32 = Color32::from_rgba_premultiplied(20, 23, 28, 222);
pub const TEXT: Color32 = Color32::from_rgb(226, 230, 237);
pub const FAINT: Color32 = Color32::from_rgb(150, 158, 172);
pub const ACCENT: Color32 = Color32::from_rgb(96, 170, 255);
/// The accent, behind text.
pub const CHOSEN: Color32 = Color32::from_rgb(42, 88, 148);
pub const GOOD: Color32 = Color32::from_rgb(74, 208, 132);
pub const DOUBTFUL: Color32 = Color32::from_rgb(246, 205, 76);
pub const BAD: Color32 = Color32::from_rgb(255, 96, 88);
/// Left, then right.
pub const FEET: [Color32; 2] = [Color32::from_rgb(70, 204, 255), Color32::from_rgb(255, 160, 70)];
pub const GHOST: Color32 = Color32::from_rgb(240, 110, 255);
pub const ROUTE: Color32 = Color32::from_rgb(50, 130, 255);
/// For the terms of a brain's input, in turn.
pub const TERMS: [Color32; 5] = [FEET[0], FEET[1], GOOD, GHOST, DOUBTFUL];

/// Good up to the target for the 95th percentile, doubtful at that for the worst, and bad where people notice.
pub fn of_slide(millimetres: f32) -> Color32 {
    let share = |from: f32, to: f32| ((millimetres - from) / (to - from)).clamp(0.0, 1.0);
    GOOD.lerp_to_gamma(DOUBTFUL, share(2.0, 10.0).sqrt()).lerp_to_gamma(BAD, share(10.0, 20.0))
}

pub fn dress(ui: &Context) {
    ui.set_theme(Theme::Dark);
    ui.all_styles_mut(|style| {
        let sizes = [
            (TextStyle::Small, 11.0),
            (TextStyle::Body, 13.0),
            (TextStyle::Button, 13.0),
            (TextStyle::Heading, 17.0),
        ];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.interaction.selectable_labels = false;
        // Each step of an animation is a whole picture, which a slow adapter pays for.
        (style.animation_time, style.visuals.text_cursor.blink) = (0.0, false);
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.combo_height = 400.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.weak_text_color = Some(FAINT);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (CHOSEN, Color32::WHITE);
        visuals.window_stroke = Stroke::new(1.0, RAISED);
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) = (TEXT, RAISED);
        let lit = RAISED.lerp_to_gamma(FAINT, 0.2);
        let states = [
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, lit),
            (&mut widgets.open, lit),
            (&mut widgets.active, CHOSEN),
        ];
        for (state, fill) in states {
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, TEXT);
            (state.bg_stroke, state.corner_radius, state.expansion) =
                (Stroke::NONE, CornerRadius::same(4), 0.0);
        }
    });
}
