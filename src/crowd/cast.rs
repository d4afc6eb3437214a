//! Who is in the crowd: all that stays the same about a walker.

/// A walker's colours, in sRGB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub skin: [u8; 3],
    pub hair: [u8; 3],
    pub top: [u8; 3],
    pub trousers: [u8; 3],
    pub shoes: [u8; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    /// Also its index in the cast.
    pub id: u32,
    /// Its size relative to the action set's rig.
    pub scale: f32,
    /// The speed that it likes on level ground, in metres per second.
    pub pace: f32,
    /// From 0, idle and wary, to 1, restless and bold.
    pub temperament: f32,
    pub look: Look,
}
