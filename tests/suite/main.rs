//! The integration tests, in one binary to spare link time.

mod articles;
mod bad_characters;
mod bad_input;
mod brains;
mod captures;
mod characters;
mod common;
mod compression;
mod damage;
mod directing;
mod doll;
mod downloads;
#[cfg(feature = "viewer")]
mod drawing;
mod export;
mod expression;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(feature = "fbx")]
mod fbx_text;
#[cfg(feature = "viewer")]
mod films;
mod flows;
mod formats;
mod fuzzed;
mod ground;
mod help;
mod interchange;
#[cfg(unix)]
mod interruption;
mod layout;
mod library;
mod likeness;
mod live;
mod locomotion;
mod lone;
mod materials;
mod modelling;
mod overwriting;
#[cfg(feature = "viewer")]
mod pictures;
mod plans;
mod planter;
mod released;
mod retakes;
mod running;
mod runs;
mod scenes;
mod sets;
mod shaders;
mod staging;
mod stairs;
mod stats;
mod targets;
mod trajectories;
mod validation;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod window;
