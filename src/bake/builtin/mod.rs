//! The built-in gait.
