//! Walking on ground with edges: kerbs, stairs and creases.
//!
//! Away from an edge a foot aims as on any terrain. Near one its step is planned as it begins: a foothold, the cadence
//! that brings the body there on time, and a swing that clears what lies between. That is rare and full of branches, so
//! it is done for one walker at a time, after the lanes have moved its gait on.

mod change;
mod clearing;
mod climber;
mod foothold;
mod path;
mod step;

pub use self::climber::Climber;
