//! The words in the window and in its title.

use crate::crowd::Stage;
use crate::math::DT;
use crate::render::{Gpu, Lettering, Moment, Overlay, Panel, Size};

/// In logical pixels.
const LETTER_HEIGHT: f32 = 14.0;
const MARGIN: f32 = 10.0;
/// Letters in a line of a credit.
const LINE_LENGTH: usize = 72;
const SYNTHETIC: &str = "synthetic gait; --clips cmu-104 for real capture";
const KEYS: &str = "\
orbit: drag, arrows   pan: right drag, WASD   zoom: wheel, + -
follow: click, F   next: N   previous: P   height: PgUp, PgDn   reset: C
pause: Space   step: .   restart: R   hide this: H   quit: Q";

pub struct Hud {
    pub visible: bool,
    overlay: Overlay,
    /// What depends on the window's size and scale.
    fitted: Option<(Size, f32, Lettering, Panel)>,
}

impl Hud {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { visible: true, overlay: Overlay::new(gpu, format), fitted: None }
    }

    pub fn draw(&mut self, target: &wgpu::TextureView, size: Size, scale: f32, status: &str) {
        let margin = (MARGIN * scale) as u32;
        let room = Size { width: size.width.saturating_sub(margin), height: size.height / 3 };
        if !self.visible || room.width == 0 || room.height <= margin {
            return;
        }
        self.fitted.take_if(|(old_size, old_scale, ..)| (*old_size, *old_scale) != (size, scale));
        let (.., lettering, keys) = self.fitted.get_or_insert_with(|| {
            let mut lettering = Lettering::new(LETTER_HEIGHT * scale);
            let keys = self.overlay.panel(&lettering.label(KEYS), room);
            (size, scale, lettering, keys)
        });
        let status = self.overlay.panel(&lettering.label(status), room);
        let foot = size.height - margin - keys.size.height;
        self.overlay.draw(target, &[(&status, [margin, margin]), (keys, [margin, foot])]);
    }
}

/// `state` is what has stopped or is being followed, if anything.
pub fn title(stage: &Stage, state: &str) -> String {
    let kind =
        if stage.sets.iter().any(|set| set.synthetic) { format!(" ({SYNTHETIC})") } else { String::new() };
    let dash = if state.is_empty() { "" } else { " - " };
    format!("Surefoot: {}, {}{kind}{dash}{state}", stage.scene.name, stage.set_names())
        .replace(char::is_control, " ")
}

pub fn status(stage: &Stage, frame: u32, moment: Moment, state: &str) -> String {
    let (scene, walkers) = (&stage.scene, moment.records.len());
    let plural = if walkers == 1 { "" } else { "s" };
    let mut lines = vec![format!(
        "frame {frame}  {:.1} s  {walkers} walker{plural}  {}, seed {}  feet: {}",
        frame as f32 * DT,
        clipped(&scene.name),
        scene.seed,
        scene.feet.name()
    )];
    for set in &stage.sets {
        let source = if set.synthetic { SYNTHETIC } else { &set.credit };
        lines.extend(wrapped(&format!("{}: {source}", set.name)));
    }
    let doing = moment
        .subject
        .and_then(|id| moment.find(id))
        .map(|record| format!(": {}", record.motion().action.name()));
    lines.push(format!("{state}{}", doing.unwrap_or_default()));
    lines.join("\n")
}

fn clipped(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_control()).take(LINE_LENGTH).collect()
}

/// The first few lines' worth, since the text is the user's and may be of any length.
fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(clipped) {
        let full = lines.len() == 4;
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < LINE_LENGTH => {
                *line += &format!(" {word}")
            }
            _ if full => break,
            _ => lines.push(word),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credit_of_any_length_takes_four_short_lines_at_most() {
        assert_eq!(wrapped("set:\ta\n credit"), ["set: a credit"]);
        for credit in ["word ".repeat(1000), format!("{} ", "é".repeat(1000)).repeat(9)] {
            let lines = wrapped(&credit);
            assert!(lines.len() == 4 && lines.iter().all(|line| line.chars().count() <= LINE_LENGTH));
        }
    }
}
