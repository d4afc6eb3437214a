//! Users' characters: from a skinned glTF to a rig in standard form, a figure that is bound to it, and its actions.

mod body;
mod hand;
mod hang;
mod legs;
mod levels;

mod perform;
mod soles;
mod stance;
mod upper;

use std::sync::Arc;

pub use self::legs::Legs;
pub use self::levels::compacted;
use crate::anim::Rig;
use crate::anim::figure::Figure;

/// What a scene calls the built-in figure.
pub const MANNEQUIN: &str = "mannequin";

/// A character with legs as long as the standard rig's, for which the gait's lengths are tuned.
///
/// Its legs are in standard form. Its arms stay as they were modelled, so that their skin is only ever bent once.
#[derive(Clone, Debug)]
pub struct Character {
    pub rig: Rig,
    pub figure: Arc<Figure>,
}
