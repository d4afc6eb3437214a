//! What a live crowd was told, as a run stores it.

use serde::{Deserialize, Serialize};

use crate::math::Vec3;
use crate::stage::Directive;

#[derive(Serialize, Deserialize)]
pub enum Stored {
    Enter,
    Leave(u32),
    Send(u32, [f32; 3]),
    Raise(usize, Option<[f32; 3]>),
    Move(u32, [[f32; 3]; 2], f32),
    Remove(u32),
}

impl From<Directive> for Stored {
    fn from(directive: Directive) -> Self {
        match directive {
            Directive::Enter => Self::Enter,
            Directive::Leave { id } => Self::Leave(id),
            Directive::Send { id, to } => Self::Send(id, to.to_array()),
            Directive::Raise { event, place } => Self::Raise(event, place.map(Vec3::to_array)),
            Directive::Move { body, ends, radius } => Self::Move(body, ends.map(Vec3::to_array), radius),
            Directive::Remove { body } => Self::Remove(body),
        }
    }
}

impl From<Stored> for Directive {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Enter => Self::Enter,
            Stored::Leave(id) => Self::Leave { id },
            Stored::Send(id, to) => Self::Send { id, to: Vec3::from_array(to) },
            Stored::Raise(event, place) => Self::Raise { event, place: place.map(Vec3::from_array) },
            Stored::Move(body, ends, radius) => Self::Move { body, ends: ends.map(Vec3::from_array), radius },
            Stored::Remove(body) => Self::Remove { body },
        }
    }
}
