//! The worst moments, so that nobody has to find them by eye.

use crate::anim::Side;

/// How many moments of one kind a walker keeps, so that one bad walker does not fill the list.
const KEPT: usize = 3;
/// The frames shown on each side of the worst frame of a glitch.
const MARGIN: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlitchKind {
    Slide,
    KneeSnap,
    FootJump,
    Float,
    Sink,
    HipTwitch,
}

impl GlitchKind {
    pub const ALL: [Self; 6] =
        [Self::Slide, Self::KneeSnap, Self::FootJump, Self::Float, Self::Sink, Self::HipTwitch];

    pub const fn name(self) -> &'static str {
        ["slide", "knee snap", "foot jump", "float", "sink", "hip twitch"][self as usize]
    }

    pub const fn unit(self) -> &'static str {
        ["mm", "deg", "m/s2", "mm", "mm", "m/s2"][self as usize]
    }

    /// The most that a good walk, or run, shows, in [`GlitchKind::unit`].
    const fn limit(self, in_a_run: bool) -> f32 {
        [[10.0, 20.0, 150.0, 10.0, 15.0, 60.0], [10.0, 22.0, 200.0, 10.0, 15.0, 65.0]][in_a_run as usize]
            [self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glitch {
    pub kind: GlitchKind,
    pub walker: u32,
    pub foot: Side,
    /// The frames that show it.
    pub first: u32,
    pub last: u32,
    /// In metres, radians and seconds.
    pub(super) value: f32,
    pub(super) in_a_run: bool,
}

impl Glitch {
    /// In [`GlitchKind::unit`].
    pub fn size(&self) -> f32 {
        match self.kind {
            GlitchKind::Slide | GlitchKind::Float | GlitchKind::Sink => self.value * 1000.0,
            GlitchKind::KneeSnap => self.value.to_degrees(),
            GlitchKind::FootJump | GlitchKind::HipTwitch => self.value,
        }
    }

    /// The one to look at first: where a slide begins, or where anything else happens.
    pub fn frame(&self) -> u32 {
        if self.kind == GlitchKind::Slide { self.first } else { self.first.midpoint(self.last) }
    }

    /// One scale for all kinds: over 1 is a fault.
    pub fn severity(&self) -> f32 {
        self.size() / self.kind.limit(self.in_a_run)
    }

    fn is_same_moment(&self, other: &Self) -> bool {
        // Both hips belong to one pelvis.
        let same_part = self.foot == other.foot || self.kind == GlitchKind::HipTwitch;
        same_part && self.first <= other.last && other.first <= self.last
    }
}

/// The frames that show what happens in `frame`. [`Worst::end_at`] trims them to the run.
pub fn around(frame: u32) -> [u32; 2] {
    [frame.saturating_sub(MARGIN), frame.saturating_add(MARGIN)]
}

/// One walker's worst moments of each kind, the worst first.
#[derive(Clone, Debug, Default)]
pub struct Worst([[Option<Glitch>; KEPT]; GlitchKind::ALL.len()]);

impl Worst {
    #[inline(always)]
    pub fn offer(&mut self, glitch: Glitch) {
        let kept = &mut self.0[glitch.kind as usize];
        let value = |slot: &Option<Glitch>| slot.map_or(0.0, |glitch| glitch.severity());
        if glitch.severity() > value(&kept[KEPT - 1]) {
            let same = kept.iter().position(|slot| slot.is_some_and(|other| other.is_same_moment(&glitch)));
            let slot = &mut kept[same.unwrap_or(KEPT - 1)];
            if glitch.severity() > value(slot) {
                *slot = Some(glitch);
                kept.sort_by(|a, b| value(b).total_cmp(&value(a)));
            }
        }
    }

    pub fn end_at(&mut self, last_frame: u32) {
        self.0.iter_mut().flatten().flatten().for_each(|glitch| glitch.last = glitch.last.min(last_frame));
    }
}

/// The `each` worst of every kind among all `walkers`, the most severe first. Ties go by walker.
pub fn rank<'a>(walkers: impl Iterator<Item = &'a Worst>, each: usize) -> Vec<Glitch> {
    let mut all: Vec<Glitch> =
        walkers.flat_map(|worst| worst.0.iter().flatten().flatten().copied()).collect();
    all.sort_by(|a, b| b.severity().total_cmp(&a.severity()));
    let mut seen = [0; GlitchKind::ALL.len()];
    all.retain(|glitch| {
        seen[glitch.kind as usize] += 1;
        seen[glitch.kind as usize] <= each
    });
    all
}
