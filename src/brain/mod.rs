//! Fuzzy brains in the FuzzyLite language.

/// A fuzzy engine, ready to evaluate.
#[derive(Clone, Debug)]
pub struct Brain {
    /// The text that it was read from.
    pub source: String,
}
