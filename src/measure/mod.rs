//! The measure module.
