//! Left and right.

/// Pairs are stored left first: index them with `side as usize`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Side {
    #[default]
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub const fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// The sign of X on this side.
    pub const fn sign(self) -> f32 {
        [1.0, -1.0][self as usize]
    }

    pub const fn name(self) -> &'static str {
        ["left", "right"][self as usize]
    }
}
