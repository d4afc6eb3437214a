//! Following one walker from frame to frame.

use super::foot::{Leg, Travel};
use super::glitch::{GlitchKind, around};
use super::moment::{Change, Moment};
use super::stance::{Extent, Steps};
use super::tally::Tally;
use crate::anim::Side;
use crate::frame::Action;
use crate::math::{DT, Lanes, Real, Vec3};

pub struct Walker {
    /// Zero before its first frame.
    pub latest: Moment,
    /// Of that.
    frame: u32,
    /// From the frame before the latest to the latest.
    travels: Option<[Travel; 2]>,
    steps: [Steps; 2],
    stretch: Extent,
    has_stairs: bool,
    pub tally: Tally,
}

impl Walker {
    pub fn new(id: u32, has_stairs: bool) -> Self {
        Self {
            latest: Moment::zero(),
            frame: 0,
            travels: None,
            steps: Side::BOTH.map(Steps::new),
            stretch: Extent::default(),
            has_stairs,
            tally: Tally::new(id),
        }
    }

    /// Takes the next frame, and the `change` to it from the latest.
    pub fn observe(
        &mut self,
        frame: u32,
        action: Action,
        now: &Moment,
        change: &Change,
        ground: &impl Fn(Vec3) -> f32,
    ) {
        self.tally.runs = now.flights != [0.0; 2];
        self.tally.actions[action as usize] += 1;
        self.count_pose(frame, now);
        if self.tally.frames > 0 {
            self.count_changes(now, change);
            self.count_travel(&change.travels);
            self.travels = Some(change.travels);
        }
        self.tally.frames += 1;
        self.tally.count_treads(ground);
        (self.frame, self.latest) = (frame, *now);
    }

    pub fn finish(mut self) -> Tally {
        // The last frame has no next, so it is taken to move as the one before it did.
        if let Some(travels) = self.travels {
            self.count_travel(&travels);
        }
        self.steps.into_iter().for_each(|steps| steps.finish(&mut self.tally));
        self.tally.worst.end_at(self.frame);
        self.tally.stretch = self.stretch.width();
        self.tally
    }

    fn count_pose(&mut self, frame: u32, now: &Moment) {
        let tally = &mut self.tally;
        tally.hip_drop = now.hip_drop.at_least(tally.hip_drop);
        tally.crossed += u32::from(now.width < 0.0);
        let changes = now.angle_changes.as_flattened();
        for &change in changes {
            tally.angle_change += f64::from(change) / changes.len() as f64;
            tally.greatest_angle_change = change.at_least(tally.greatest_angle_change);
        }
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            tally.note(GlitchKind::Sink, side, around(frame), -now.legs[index].lowest);
            if now.backwards[index] > 0.0 {
                tally.knee_back = libm::asinf(now.backwards[index].at_most(1.0)).at_least(tally.knee_back);
            }
            self.stretch.include(now.stretches[index]);
        }
    }

    fn count_changes(&mut self, now: &Moment, Change { travels, corrections }: &Change) {
        let (tally, frames) = (&mut self.tally, around(self.frame));
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let knee_step = (now.legs[index].bend - self.latest.legs[index].bend).magnitude();
            tally.note(GlitchKind::KneeSnap, side, frames, knee_step);
            tally.velocity_change += f64::from(corrections[index]) / 2.0;
            tally.greatest_velocity_change = corrections[index].at_least(tally.greatest_velocity_change);
            if let Some(earlier) = &self.travels {
                let acceleration = |change: Vec3| change.length() / (DT * DT);
                let (travel, earlier) = (&travels[index], &earlier[index]);
                tally.note(GlitchKind::FootJump, side, frames, acceleration(travel.ankle - earlier.ankle));
                tally.note(GlitchKind::HipTwitch, side, frames, acceleration(travel.hip - earlier.hip));
            }
        }
    }

    /// From the latest frame.
    fn count_travel(&mut self, travels: &[Travel; 2]) {
        let (legs, dangles) = (&self.latest.legs, self.latest.dangle > 0.0);
        let (mut supported, mut skating) = (false, false);
        for (side, ((leg, travel), steps)) in legs.iter().zip(travels).zip(&mut self.steps).enumerate() {
            let mut sample = leg.sample(travel);
            if self.tally.runs || self.has_stairs {
                let rise =
                    self.travels.map_or(travel.rise, |earlier| earlier[side].rise.midpoint(travel.rise));
                sample = sample.unless_lifting(rise, self.tally.runs);
            }
            supported |= sample.bears_weight();
            skating |= leg.is_skating(travel);
            self.tally.skate += f64::from(leg.skate(travel)) / 2.0;
            steps.push(self.frame, sample, &mut self.tally);
        }
        self.tally.unsupported += u32::from(!supported && !self.tally.runs && !dangles);
        self.tally.skating += u32::from(skating);
        self.tally.aloft += u32::from(legs.iter().all(Leg::is_aloft) && !dangles);
        self.tally.speed += f64::from(travels[0].hip.mix(travels[1].hip, 0.5).flat().length() / DT);
    }
}
