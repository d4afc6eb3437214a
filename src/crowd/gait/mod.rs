//! The actions that follow the root: which clips play, how fast, and where the feet step.
//!
//! One clock, counted in steps, drives every clip, so any action can fade into any other at any moment and
//! be in step with it.

mod blend;
mod catalogue;
mod choice;
mod footsteps;
mod forecast;
mod gesture;
mod landing;
mod mixer;
mod player;

use catalogue::{ClipFacts, SetFacts};
use gesture::Gesture;
use player::{Player, State};

pub use catalogue::Catalogue;

use super::relay::{PACKS, Relay, room};
use super::{Member, Physique, Record, Root, Stage, Step};
use crate::math::{Lanes, Real, Vec2, enter, prefetch_next};
use crate::world::Terrain;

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
        let (mut players, mut walkers, mut mixes) = (Relay::new(), Relay::new(), Relay::new());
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

/// What a gait follows in one tick.
#[derive(Clone, Copy)]
struct Walker<'a, R = f32> {
    catalogue: &'a Catalogue,
    terrain: &'a Terrain,
    set: SetFacts<R>,
    scale: R,
    root: Root<R>,
    /// The slope straight ahead.
    uphill: R,
}

impl<'a, R: Real> Walker<'a, R> {
    #[inline(always)]
    fn new(stage: &'a Stage, catalogue: &'a Catalogue, set: R, scale: R, root: Root<R>) -> Self {
        let (terrain, set) = (&stage.terrain, SetFacts::look_up(&catalogue.sets, set));
        Self { catalogue, terrain, set, scale, root, uphill: root.slope.dot(Vec2::from_yaw(root.place.yaw)) }
    }

    /// One of its own set's.
    #[inline(always)]
    fn clip(&self, index: R) -> ClipFacts<R> {
        ClipFacts::look_up(&self.catalogue.clips, self.set.first_clip + index)
    }
}
