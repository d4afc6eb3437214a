//! Writing changed motion back into the hierarchy that it was read with.

use std::io::{self, Write};

use super::euler::{nearest_angles, wound};
use super::read::Bvh;
use super::write::BvhWriter;
use crate::error::{Error, Result};
use crate::import::capture::Capture;
use crate::import::channel::Channel;
use crate::math::Transform;

impl Bvh {
    /// A capture as [`BvhWriter`] writes it.
    pub fn of(capture: &Capture) -> Result<Self> {
        let write = || {
            let mut writer =
                BvhWriter::new(Vec::new(), &capture.skeleton, capture.frames(), capture.frame_time)?;
            writer.write_poses(&capture.poses)?;
            writer.finish()
        };
        let text = write().map_err(|error| Error::new(format!("it cannot be written as BVH: {error}")))?;
        Self::parse(&String::from_utf8_lossy(&text), |error| error)
    }

    /// For each joint, how many position channels it has, and how many for rotation.
    pub fn freedoms(&self) -> Vec<[usize; 2]> {
        let count = |channels: &Vec<Channel>| {
            let positions = channels.iter().filter(|channel| matches!(channel, Channel::Position(_))).count();
            [positions, channels.len() - positions]
        };
        self.channels.iter().map(count).collect()
    }

    /// Writes this file with the poses of `changed`. The hierarchy, and every joint that has not changed, keep
    /// their own text and numbers. What a joint has no channel for is lost.
    pub fn write_with(&self, changed: &Capture, out: &mut dyn Write) -> io::Result<()> {
        let frames = self.capture.frames();
        write!(
            out,
            "{}\nMOTION\nFrames: {frames}\nFrame Time: {}\n",
            self.hierarchy, self.capture.frame_time
        )?;
        let mut row = Vec::new();
        for (frame, recorded) in self.values.chunks(self.values.len() / frames).enumerate() {
            recorded.clone_into(&mut row);
            let mut rest = &mut row[..];
            let poses = self.capture.local(frame).iter().zip(changed.local(frame));
            for (channels, (before, after)) in self.channels.iter().zip(poses) {
                let values = rest.split_off_mut(..channels.len()).expect("a row has every channel");
                set_values(channels, values, before, after);
            }
            for (index, value) in row.iter().enumerate() {
                write!(out, "{value}{}", if index + 1 == row.len() { '\n' } else { ' ' })?;
            }
        }
        Ok(())
    }
}

fn set_values(channels: &[Channel], values: &mut [f32], before: &Transform, after: &Transform) {
    let mut turns = Vec::new();
    for (channel, value) in channels.iter().zip(values) {
        match *channel {
            Channel::Position(axis) => *value = after.position.to_array()[axis],
            Channel::Rotation(axis) => turns.push((axis, value)),
        }
    }
    if after.rotation == before.rotation || turns.is_empty() {
        return;
    }
    let own = |place: usize| turns.get(place).map(|(axis, value)| (*axis, value.to_radians()));
    let first = turns[0].0;
    let second = own(1).map_or((first + 1) % 3, |turn| turn.0);
    let axes = [first, second, own(2).map_or(3 - first - second, |turn| turn.0)];
    let angles =
        nearest_angles(after.rotation, axes, [0, 1, 2].map(|place| own(place).map_or(0.0, |turn| turn.1)));
    for (place, (_, value)) in turns.into_iter().enumerate() {
        // Four decimals, which is all that an `f32` has for an angle.
        let degrees = angles.get(place).map_or(0.0, |&angle| wound(angle, f64::from(*value)));
        *value = (libm::rint(degrees * 1e4) / 1e4) as f32;
    }
}
