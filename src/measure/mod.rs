//! How good the feet are and how the crowd gets along, judged from the final pose alone.
//!
//! A solver that is graded only while it holds a foot always scores zero, so nothing here reads what the
//! solver says it holds: the stances are found again from the motion. Frames stream through, and a walker's
//! state does not grow with their number.

mod exits;
mod figures;
mod foot;
mod footwork;
mod glitch;
mod histogram;
mod journey;
mod meter;
mod moment;
mod plot;
mod recorded;
mod speed;
mod stance;
mod stats;
mod take;
mod tally;
#[cfg(test)]
mod tests;
mod walker;

pub use self::exits::Exit;
pub use self::figures::{Figure, Figures, GROUPS, JOURNEYS};
pub use self::footwork::foot_speeds;
pub use self::glitch::{Glitch, GlitchKind};
pub use self::meter::Meter;
pub use self::plot::plot;
pub use self::speed::{Speed, Speedometer};
pub use self::stats::{GlitchRow, Stats};
pub use self::take::Info;
pub use self::tally::Footprint;
use self::tally::Tally;
use crate::frame::Action;
use crate::stage::Stage;

/// What a [`Meter`] found.
pub struct Report {
    /// Group after group.
    tallies: Vec<Tally>,
}

impl Report {
    pub fn crowd(&self) -> Figures<'_> {
        Figures(&self.tallies)
    }

    /// The name and figures of each group of which anyone was seen.
    pub fn groups<'a>(&'a self, stage: &'a Stage) -> impl Iterator<Item = (&'a str, Figures<'a>)> {
        let group = |tally: &Tally| stage.member(tally.id).group;
        let groups = self.tallies.chunk_by(move |one, next| group(one) == group(next));
        groups.map(move |tallies| (stage.groups[group(&tallies[0])].as_str(), Figures(tallies)))
    }

    /// The id and figures of each walker who was seen.
    pub fn walkers(&self) -> impl Iterator<Item = (u32, Figures<'_>)> {
        let mut tallies: Vec<&Tally> = self.tallies.iter().collect();
        tallies.sort_by_key(|tally| tally.id);
        tallies.into_iter().map(|tally| (tally.id, Figures(std::slice::from_ref(tally))))
    }

    /// The share of all walkers' time that went to each action.
    pub fn actions(&self) -> [(Action, f64); Action::ALL.len()] {
        Action::ALL.map(|action| {
            (action, self.crowd().per_frame(|tally| tally.actions[action as usize].into()).unwrap_or(0.0))
        })
    }

    /// Slides in metres, each to within a few percent, and how many stances had it.
    pub fn slides(&self) -> impl Iterator<Item = (f32, u32)> {
        self.tallies.iter().flat_map(|tally| tally.slide.bins())
    }

    /// The `each` worst moments of every kind, the most severe first.
    pub fn glitches(&self, each: usize) -> Vec<Glitch> {
        glitch::rank(self.tallies.iter().map(|tally| &tally.worst), each)
    }
}
