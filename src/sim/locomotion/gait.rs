//! One walker's actions, and the pass that moves them on.

use super::acting::Acting;
use super::catalogue::Catalogue;
use super::climbing::Climber;
use super::dodging::{Soles, dodge, sole};
use super::guide::Guide;
use super::player::Player;
use super::walker::Walker;
use crate::frame::{Batch, Bearing, Overlay, PACKS, Record, room};
use crate::math::{Lanes, Place, Real, Vec2, enter, prefetch_next};
use crate::sim::direction::Direction;
use crate::sim::planting::Physique;
use crate::sim::root::Root;
use crate::stage::{Member, Stage};
use crate::world::Segment;

/// Metres between two heels beyond which no dodge could bring the feet together.
const WITHIN_A_DODGE: f32 = 0.55;

/// One walker's actions.
#[derive(Clone, Debug)]
pub struct Gait {
    player: Player,
    /// A gesture, and whether it is for the upper body.
    asked: Option<(usize, bool)>,
    /// Whether the last is playing anything. That is kept apart, since those who only walk never touch it.
    is_acting: bool,
    acting: Box<Acting>,
    /// On ground with edges.
    climber: Option<Box<Climber>>,
}

impl Gait {
    /// A walker that stands or walks as its root does. `offset`, from 0 to 1, sets it apart from others.
    pub fn new(stage: &Stage, catalogue: &Catalogue, member: &Member, root: &Root, offset: f32) -> Self {
        let acting = Box::new(Acting::new(member, offset));
        let walker = Walker::new(stage, catalogue, member.set as f32, member.scale, *root);
        let mut player = Player::new(stage.set(member), member, &walker, offset, acting.tempo.tick);
        let climber = stage.edges.as_ref().map(|_| Box::new(Climber::new(stage, member, &mut player, root)));
        Self { player, climber, asked: None, is_acting: false, acting }
    }

    #[inline]
    pub fn physique(&self) -> Physique {
        Physique { set: self.player.set.to_whole(), scale: self.player.scale }
    }

    #[inline]
    pub fn direct(
        &mut self,
        Direction { gesture, on_the_move, gaze, twist, tuck, swings, dodge }: Direction,
    ) {
        self.asked = gesture.map(|clip| (clip, on_the_move));
        let goal = &mut self.player.upper_body.goal;
        *goal = Bearing { gaze, swings, twist, tuck, ..*goal };
        let step = self.player.step();
        if step.swing() > 0.0 {
            self.player.footsteps.dodges[step.support().other() as usize] = dodge;
        }
    }

    /// Where a foot stands, or is bound.
    fn sole(&self, stage: &Stage, side: usize) -> Segment {
        let foot = stage.sets[self.player.set as usize].rig.leg.scaled(self.player.scale).foot;
        sole(&foot, self.player.footsteps.footings[side].to)
    }

    /// How far to move the aim of its swinging foot, for those of `others` and for a `wall`.
    pub fn dodge<'a>(
        &self,
        stage: &Stage,
        others: impl Iterator<Item = &'a Self>,
        wall: Option<Segment>,
    ) -> Vec2 {
        let step = self.player.step();
        if step.swing() == 0.0 {
            return Vec2::ZERO;
        }
        let free = step.support().other();
        let (Segment { from, to, radius }, old) =
            (self.sole(stage, free as usize), self.player.footsteps.dodges[free as usize]);
        let soles = others.flat_map(|other| [0, 1].map(|side| other.sole(stage, side)));
        let soles: Soles = soles.filter(|other| (other.from - from).length() < WITHIN_A_DODGE).collect();
        dodge(Segment { from: from - old, to: to - old, radius }, free.sign(), &soles, wall)
    }

    /// Has `gaits` follow their `roots` through one tick, and writes their motions to `records`.
    pub fn advance<R: Real>(
        stage: &Stage,
        catalogue: &Catalogue,
        gaits: &mut [Self],
        roots: &[Root],
        records: &mut [Record],
    ) {
        let group = PACKS * R::WIDTH;
        for ((gaits, roots), records) in
            gaits.chunks_mut(group).zip(roots.chunks(group)).zip(records.chunks_mut(group))
        {
            Self::advance_packs::<R>(stage, catalogue, gaits, roots, records);
        }
    }

    fn advance_packs<R: Real>(
        stage: &Stage,
        catalogue: &Catalogue,
        gaits: &mut [Self],
        roots: &[Root],
        records: &mut [Record],
    ) {
        let mut guides = Batch::<Guide<R>>::new();
        for pack in gaits.chunks(R::WIDTH).filter(|_| stage.edges.is_some()) {
            enter!(
                R,
                room(&mut guides).load(pack, |gait| &gait
                    .climber
                    .as_ref()
                    .expect("all are on one ground")
                    .guide)
            );
        }
        let (mut players, mut walkers, mut mixes) = (Batch::new(), Batch::new(), Batch::new());
        for ((pack, roots), records) in
            gaits.chunks_mut(R::WIDTH).zip(roots.chunks(R::WIDTH)).zip(records.chunks_mut(R::WIDTH))
        {
            prefetch_next(pack);
            prefetch_next(roots);
            for ((gait, root), record) in pack.iter_mut().zip(roots).zip(records) {
                if !gait.player.is_content(root) || gait.asked.is_some() || gait.is_acting {
                    record.set_overlay(gait.change_action(stage, catalogue, root));
                }
            }
            enter!(R, {
                let (player, root) = (room::<Player<R>>(&mut players), Root::gather(roots, |root| root));
                player.load(pack, |gait| &gait.player);
                let walker = Walker {
                    guide: guides.get(walkers.len()),
                    ..Walker::new(stage, catalogue, player.set, player.scale, root)
                };
                player.mix(&walker, room(&mut mixes));
                walkers.push(walker);
            });
        }
        for (pack, player) in players.iter_mut().enumerate() {
            enter!(R, {
                player.footsteps.foresee(&walkers[pack], player.step());
                player.play(&walkers[pack], &mut mixes[pack]);
            });
        }
        for (pack, (gaits, records)) in
            gaits.chunks_mut(R::WIDTH).zip(records.chunks_mut(R::WIDTH)).enumerate()
        {
            records.iter().for_each(Record::prefetch);
            enter!(R, {
                Record::set_motions(records, players[pack].aim(&walkers[pack], &mixes[pack]));
                Record::set_bearings(records, players[pack].upper_body.bearing());
                players[pack].scatter(gaits.iter_mut().map(|gait| &mut gait.player));
            });
        }
        for ((gait, root), record) in
            gaits.iter_mut().zip(roots).zip(records).take_while(|_| stage.edges.is_some())
        {
            let walker = Walker::new(stage, catalogue, gait.player.set, gait.player.scale, *root);
            gait.climber
                .iter_mut()
                .for_each(|climber| climber.advance(stage, &mut gait.player, walker, record));
        }
    }

    fn change_action(&mut self, stage: &Stage, catalogue: &Catalogue, root: &Root) -> Overlay {
        let Player { set: index, scale, .. } = self.player;
        let set = &stage.sets[index as usize];
        let detours = self.climber.as_ref().map_or([Place::default(); 2], |climber| climber.detours);
        self.player.choose(set, root, detours, || Walker::new(stage, catalogue, index, scale, *root));
        let overlay = self.acting.advance(set, &mut self.player, self.asked);
        self.is_acting = self.acting.is_playing();
        overlay
    }
}
