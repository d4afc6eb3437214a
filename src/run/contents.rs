//! What the reader of any format makes of the sections that come before the frames.

use super::container::Layout;
use crate::stage::Stage;

pub struct Contents {
    /// Of the Surefoot that recorded it.
    pub version: String,
    /// Of the simulation that made its frames.
    pub revision: u32,
    pub stage: Stage,
    pub layout: Layout,
}
