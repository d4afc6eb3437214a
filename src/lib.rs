//! A crowd simulator whose feet do not slide, and which proves it.
//!
//! The `surefoot` program shows, records, measures and exports crowds. This library gives their poses:
//!
//! ```
//! let mut crowd = surefoot::Crowd::from_toml("agents = 3 \n seconds = 1")?;
//! while let Some(frame) = crowd.next_frame()? {
//!     for walker in frame.walkers() {
//!         let pelvis = walker.joints().next().unwrap();
//!         println!("frame {}: walker {} is at {:?}", frame.index(), walker.id(), pelvis.position);
//!         assert!((0.7..1.2).contains(&pelvis.position[1]));
//!     }
//! }
//! # Ok::<(), surefoot::Error>(())
//! ```
//!
//! A [`Crowd`] can also be [directed](Crowd#directing) as it goes, and [recorded, measured and exported](Crowd#results).
//! [`FootPlanter`] plants the feet of your own animation frame by frame, and [`plant_feet`] a whole take at once.
//!
//! The default features are `viewer`, which has all the graphics, `fbx` and `draco`.

mod anim;
#[warn(missing_docs)]
mod api;
mod bake;
mod brain;
mod camera;
mod cli;
mod error;
mod export;
mod files;
mod frame;
mod import;
mod math;
mod measure;
#[cfg(feature = "viewer")]
mod render;
mod run;
mod scene;
mod sim;
mod stage;
#[cfg(test)]
mod testing;
#[cfg(feature = "viewer")]
mod viewer;
mod world;

pub use api::{Bone, Crowd, Export, FootPlanter, Frame, Joint, Options, Transform, Walker, plant_feet};
pub use error::{Error, Result};

/// What the binary, the tests and the benchmarks need beyond the public API. It may change at any time.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($module:ident)*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(anim bake brain camera cli error export files frame import math measure run scene sim stage world);
    #[cfg(feature = "viewer")]
    expose!(render viewer);
}
