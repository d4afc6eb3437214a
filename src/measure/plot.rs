//! Foot height, speed and contacts against time, as SVG.

use std::io::{self, Write};

use super::take::Info;
use crate::bake::cleanup::{Foot, Trace};
use crate::math::Real;
use crate::math::series::smoothed;

/// Pixels.
const WIDTH: f32 = 1100.0;
const PANEL: f32 = 110.0;
const GAP: f32 = 34.0;
const MARGIN: f32 = 56.0;
/// Left and right. They can be told apart without red and green.
const COLOURS: [&str; 2] = ["#0072b2", "#e69f00"];
/// Seconds.
const CONTACT_SMOOTHING: f32 = 0.05;

struct Panel {
    title: &'static str,
    top: f32,
    values: fn(&Foot, &Trace) -> Vec<f32>,
}

const PANELS: [Panel; 4] = [
    Panel { title: "height of the sole, m", top: 0.2, values: heights },
    Panel { title: "speed of the toe, m/s", top: 5.0, values: speeds },
    Panel { title: "contact", top: 1.0, values: contacts },
    Panel {
        title: "contact, Gaussian-smoothed",
        top: 1.0,
        values: |foot, trace| smoothed(&contacts(foot, trace), CONTACT_SMOOTHING / trace.dt),
    },
];

fn heights(foot: &Foot, trace: &Trace) -> Vec<f32> {
    trace.legs.iter().map(|leg| foot.height(leg.ankle)).collect()
}

fn speeds(_: &Foot, trace: &Trace) -> Vec<f32> {
    trace.legs.array_windows().map(|[a, b]| (b.ball.position - a.ball.position).length() / trace.dt).collect()
}

fn contacts(_: &Foot, trace: &Trace) -> Vec<f32> {
    let mut down = vec![0.0; trace.legs.len()];
    trace.contacts.iter().for_each(|contact| down[contact.clone()].fill(1.0));
    down
}

/// Each capture's panels, below those of the one before.
pub fn plot(captures: &[Info], out: &mut dyn Write) -> io::Result<()> {
    let block = PANELS.len() as f32 * (PANEL + GAP) + 2.0 * GAP;
    let (width, height) = (WIDTH + 2.0 * MARGIN, block * captures.len() as f32);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="12">"#
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    for (index, info) in captures.iter().enumerate() {
        writeln!(out, r#"<g transform="translate({MARGIN} {})">"#, index as f32 * block + GAP)?;
        let name = info
            .name
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace(char::is_control, "?");
        writeln!(out, r#"<text y="-8" font-size="15" font-weight="bold">{name}</text>"#)?;
        for (place, (side, colour)) in ["left", "right"].into_iter().zip(COLOURS).enumerate() {
            writeln!(
                out,
                r#"<text x="{}" y="-8" fill="{colour}">{side}</text>"#,
                WIDTH - 70.0 + 40.0 * place as f32
            )?;
        }
        for (row, panel) in PANELS.iter().enumerate() {
            writeln!(out, r#"<g transform="translate(0 {})">"#, row as f32 * (PANEL + GAP) + 0.6 * GAP)?;
            draw(panel, info, row + 1 == PANELS.len(), out)?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

fn draw(panel: &Panel, info: &Info, is_last: bool, out: &mut dyn Write) -> io::Result<()> {
    let x = |frame: f32| WIDTH * frame / (info.frames - 1) as f32;
    // There is a little room below 0, where a captured sole often is.
    let y = |value: f32| PANEL * (0.92 - 0.86 * value / panel.top).within(0.0, 1.0);
    writeln!(
        out,
        r##"<rect width="{WIDTH}" height="{PANEL}" fill="#f6f6f6"/><text y="-5">{}</text>"##,
        panel.title
    )?;
    for value in [0.0, panel.top] {
        let y = y(value);
        writeln!(
            out,
            r##"<path d="M0 {y}H{WIDTH}" stroke="#ccc"/><text x="-6" y="{}" text-anchor="end">{value}</text>"##,
            y + 4.0
        )?;
    }
    let mut spacings = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
    for frame in (0..info.frames).step_by(spacings.find(|spacing| spacing * 12 > info.frames).unwrap_or(1)) {
        let (x, unit) = (x(frame as f32), if frame == 0 { "frame " } else { "" });
        writeln!(out, r##"<path d="M{x} 0V{PANEL}" stroke="#e2e2e2"/>"##)?;
        if is_last {
            writeln!(out, r#"<text x="{x}" y="{}" text-anchor="middle">{unit}{frame}</text>"#, PANEL + 16.0)?;
        }
    }
    for ((foot, trace), colour) in info.feet.iter().zip(COLOURS) {
        write!(out, r#"<polyline fill="none" stroke="{colour}" stroke-width="1.4" points=""#)?;
        for (index, value) in (panel.values)(foot, trace).into_iter().enumerate() {
            write!(out, "{:.2},{:.1} ", x(info.skip as f32 + index as f32 / trace.factor as f32), y(value))?;
        }
        writeln!(out, r#""/>"#)?;
    }
    Ok(())
}
