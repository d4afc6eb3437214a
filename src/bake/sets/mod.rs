//! Clip sets by name or from a manifest.
