//! One walker's actions, and the pass that moves them on.

use super::catalogue::Catalogue;
use super::gesture::Gesture;
use super::player::{Player, State};
use super::walker::Walker;
use crate::frame::{Batch, PACKS, Record, Step, room};
use crate::math::{Lanes, Real, enter, prefetch_next};
use crate::sim::planting::Physique;
use crate::sim::root::Root;
use crate::stage::{Member, Stage};

/// One walker's actions.
#[derive(Clone, Debug)]
pub struct Gait {
    player: Player,
    gesture: Gesture,
}

impl Gait {
    /// A walker that stands or walks as its root does. `offset`, from 0 to 1, sets it apart from others.
    pub fn new(stage: &Stage, catalogue: &Catalogue, member: &Member, root: &Root, offset: f32) -> Self {
        let gesture = Gesture::new(member.scale, offset);
        let walker = Walker::new(stage, catalogue, member.set as f32, member.scale, *root);
        Self { player: Player::new(stage.set(member), member, &walker, offset, gesture.tick), gesture }
    }

    #[inline]
    pub fn physique(&self) -> Physique {
        Physique { set: self.player.set.to_whole(), scale: self.player.scale }
    }

    /// Names the gesture or idle to play whenever it stands.
    pub fn ask_for(&mut self, clip: Option<usize>) {
        self.gesture.wanted = clip;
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
        let (mut players, mut walkers, mut mixes) = (Batch::new(), Batch::new(), Batch::new());
        for (pack, roots) in gaits.chunks_mut(R::WIDTH).zip(roots.chunks(R::WIDTH)) {
            prefetch_next(pack);
            prefetch_next(roots);
            for (gait, root) in pack.iter_mut().zip(roots) {
                if !gait.player.is_content(root) || gait.gesture.is_in_use() {
                    gait.change_action(stage, catalogue, root);
                }
            }
            enter!(R, {
                let (player, root) = (room::<Player<R>>(&mut players), Root::gather(roots, |root| root));
                player.load(pack, |gait| &gait.player);
                let walker = Walker::new(stage, catalogue, player.set, player.scale, root);
                player.mix(&walker, room(&mut mixes));
                walkers.push(walker);
            });
        }
        for (pack, player) in players.iter_mut().enumerate() {
            enter!(R, {
                player.footsteps.foresee(&walkers[pack], Step::at(player.phase));
                player.play(&walkers[pack], &mut mixes[pack]);
            });
        }
        for (pack, (gaits, records)) in
            gaits.chunks_mut(R::WIDTH).zip(records.chunks_mut(R::WIDTH)).enumerate()
        {
            records.iter().for_each(Record::prefetch);
            enter!(R, {
                Record::set_motions(records, players[pack].step(&walkers[pack], &mixes[pack]));
                players[pack].scatter(gaits.iter_mut().map(|gait| &mut gait.player));
            });
        }
    }

    fn change_action(&mut self, stage: &Stage, catalogue: &Catalogue, root: &Root) {
        let Player { set: index, scale, .. } = self.player;
        let set = &stage.sets[index as usize];
        self.player.choose(set, root, || Walker::new(stage, catalogue, index, scale, *root));
        self.player.gesture = self.gesture.advance(set, self.player.state() == State::Stand);
    }
}
