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

use super::{Member, Motion, Root, Stage, Step};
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

    /// Names the gesture or idle to play whenever it stands.
    pub fn ask_for(&mut self, clip: Option<usize>) {
        self.gesture.wanted = clip;
    }

    /// Has a `pack` of gaits, one to a lane, follow their `roots` through one tick.
    #[inline(always)]
    pub fn advance<R: Real>(
        stage: &Stage,
        catalogue: &Catalogue,
        pack: &mut [Self],
        roots: &[Root],
    ) -> Motion<R> {
        for (gait, root) in pack.iter_mut().zip(roots) {
            if !gait.player.is_content(root) || gait.gesture.is_in_use() {
                gait.change_action(stage, catalogue, root);
            }
        }
        enter!(R, {
            let mut player = Player::<R>::gather(pack, |gait| &gait.player);
            prefetch_next(pack);
            prefetch_next(roots);
            let walker =
                Walker::new(stage, catalogue, player.set, player.scale, Root::gather(roots, |root| root));
            player.footsteps.foresee(&walker, Step::at(player.phase));
            let motion = player.advance(&walker);
            player.scatter(pack.iter_mut().map(|gait| &mut gait.player));
            motion
        })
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
