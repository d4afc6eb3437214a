//! Telling a live crowd what to do.

use super::crowd::Crowd;
use crate::error::{Error, Result};
use crate::math::Vec3;
use crate::sim;
use crate::stage::Directive;

/// # Directing
///
/// A scene can be directed between its frames, and walkers take it in within a tenth of a second. A
/// [recording](Crowd::record) keeps all that was said. After a [seek](Crowd::seek) back, saying anything new drops what
/// was said later.
///
/// A point is x, y and z in metres. On a set, y picks the nearest floor.
///
/// Each of these fails on a run, and one that fails changes nothing.
impl Crowd {
    /// Adds a walker who looks and behaves as those of a `group` do, and returns its id. It enters once there is room.
    ///
    /// # Errors
    /// If there is no such group, or nobody can stand there or get from there to the group's goals.
    pub fn add_walker(&mut self, group: &str, at: [f32; 3]) -> Result<u32> {
        self.live()?.add(group, Vec3::from_array(at))
    }

    /// Takes a walker away. Its id is never used again.
    ///
    /// # Errors
    /// If it is not there.
    pub fn remove_walker(&mut self, id: u32) -> Result<()> {
        self.live()?.direct(Directive::Leave { id })
    }

    /// Has a walker and its party drop what they are doing, go `to` a point, and stand there.
    ///
    /// # Errors
    /// If it is not there, or has no way to the point.
    pub fn send(&mut self, id: u32, to: [f32; 3]) -> Result<()> {
        self.live()?.direct(Directive::Send { id, to: Vec3::from_array(to) })
    }

    /// Has the scene's `[[event]]` with this `name` happen now, at its own place or `at` another.
    ///
    /// # Errors
    /// If no event has that name.
    pub fn raise_event(&mut self, name: &str, at: Option<[f32; 3]>) -> Result<()> {
        let crowd = self.live()?;
        let names = crowd.scenario().scene.events.iter().map(|event| event.name.as_deref());
        let event = names.clone().position(|own| own == Some(name));
        let event = event.ok_or_else(|| Error::unknown("event", name, names.flatten()))?;
        crowd.direct(Directive::Raise { event, place: at.map(Vec3::from_array) })
    }

    /// Puts something that walkers keep clear of, under a number of your own. It is all within a `radius` of the line
    /// between its `ends` on the ground: the same point twice for a player, and the two axles for a car. Move it in each
    /// frame, and they see where it is going.
    ///
    /// # Errors
    /// If the radius is not 0.05 to 50 m, or there are 1,024 already.
    pub fn move_body(&mut self, body: u32, ends: [[f32; 3]; 2], radius: f32) -> Result<()> {
        self.live()?.direct(Directive::Move { body, ends: ends.map(Vec3::from_array), radius })
    }

    /// Takes such a body away.
    ///
    /// # Errors
    /// If there is none.
    pub fn remove_body(&mut self, body: u32) -> Result<()> {
        self.live()?.direct(Directive::Remove { body })
    }

    /// Ends the scene with the last frame that was given, for one that was to go on for as long as it was needed.
    ///
    /// # Errors
    /// Only on a run.
    pub fn cut(&mut self) -> Result<()> {
        self.stage = None;
        self.source.cut()
    }

    fn live(&mut self) -> Result<&mut sim::Crowd> {
        self.stage = None;
        self.source.crowd()
    }
}
