//! A moment of a run, and its pose: the one seam between the simulation and all who look at it.

mod active_set;
mod batch;
mod bearing;
mod channels;
mod climb;
mod intent;
mod motion;
mod pose;
mod record;
mod tint;

use rayon::prelude::*;

pub use self::active_set::ActiveSet;
pub use self::batch::{BLOCK, Batch, PACKS, room};
pub use self::bearing::{Adjustment, Bearing, Overlay, adjusted_joints};
pub use self::channels::recorded_steps;
pub use self::climb::Climb;
pub use self::intent::{Booking, Intent, Progress};
pub use self::motion::{Action, Lean, Motion, Purpose};
pub use self::pose::{local_poses, world_pose, world_poses};
pub use self::record::{CHANNELS, Record};
pub use self::tint::{COLOURS, Tint};

/// The crowd at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// Sixtieths of a second since the run began.
    pub index: u32,
    /// Of those who are present, in id order. A walker's frames are consecutive: nobody comes back.
    pub records: Vec<Record>,
}

impl Frame {
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.records.iter().map(|record| record.id)
    }

    /// Becomes an `other`, in the memory that it has, on every thread.
    pub fn copy_from(&mut self, other: &Self) {
        self.index = other.index;
        other.records.par_iter().with_min_len(4 * BLOCK).copied().collect_into_vec(&mut self.records);
    }

    pub fn find(&self, id: u32) -> Option<&Record> {
        Record::find(&self.records, id)
    }
}
