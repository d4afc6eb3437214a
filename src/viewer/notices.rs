//! What the window has to tell.

use crate::error::Result;

/// The oldest give way to more than this many.
const MOST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// It goes by itself. The others stay until they are dismissed.
    News,
    Warning,
    Error,
}

pub struct Notice {
    pub tone: Tone,
    pub text: String,
    /// When it was first shown, in egui's seconds.
    pub since: Option<f64>,
}

#[derive(Default)]
pub struct Notices(pub Vec<Notice>);

impl Notices {
    pub fn add(&mut self, tone: Tone, text: impl ToString) {
        let text = text.to_string();
        self.0.retain(|notice| notice.text != text);
        self.0.drain(..self.0.len().saturating_sub(MOST - 1));
        self.0.push(Notice { tone, text, since: None });
    }

    pub fn report(&mut self, outcome: Result<String>) {
        match outcome {
            Ok(news) => self.add(Tone::News, news),
            Err(error) => self.add(Tone::Error, error),
        }
    }
}
