//! One walker's actions, and the pass that moves them on.

use arrayvec::ArrayVec;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::acting::Acting;
use super::catalogue::Catalogue;
use super::climbing::Climber;
use super::dodging::{Soles, dodge, sole};
use super::guide::Guide;
use super::player::Player;
use super::sitting::Sitting;
use super::upper_body::UpperBody;
use super::walker::Walker;
use crate::anim::{ClipKind, Ground, Layer};
use crate::frame::{Action, BLOCK, Batch, Bearing, Climb, Overlay, PACKS, Record, room};
use crate::math::{DT, Lanes, Place, Real, TICK_RATE, Vec2, Vec3, WIDEST, enter, prefetch, prefetch_ahead};
use crate::sim::direction::Direction;
use crate::sim::planting::Physique;
use crate::sim::root::Root;
use crate::sim::tasks;
use crate::stage::{Draw, Member, Stage};
use crate::world::Segment;

/// The unseen ticks that a gait takes to get into its stride.
pub const RUN_UP: u32 = (tasks::RUN_UP * TICK_RATE as f32) as u32;
/// Metres between two heels beyond which no dodge could bring the feet together.
const WITHIN_A_DODGE: f32 = 0.55;

/// One walker's actions.
#[derive(Clone, Debug)]
pub struct Gait {
    player: Player,
    /// Kept only while it is not [content](Player::is_content), or is busy.
    acting: Option<Box<Acting>>,
    /// What its idling draws on, from one stand to the next.
    random: Xoshiro256PlusPlus,
    /// Once it has had a seat.
    sitting: Option<Box<Sitting>>,
    /// On ground with edges.
    climber: Option<Box<Climber>>,
}

impl Gait {
    /// A walker that stands or walks as its root does. `offset`, from 0 to 1, sets it apart from others.
    pub fn new(stage: &Stage, catalogue: &Catalogue, member: &Member, root: &Root, offset: f32) -> Self {
        let acting = Acting::new(stage, member, offset);
        let walker = Walker::new(stage, catalogue, member.set as f32, member.scale, *root);
        let mut player = Player::new(stage.set(member), member, &walker, offset, acting.tempo.tick);
        let climber = stage.edges.as_ref().map(|_| Box::new(Climber::new(stage, member, &mut player, root)));
        let (acting, random) = (acting.is_busy().then_some(acting), Draw::Idling.stream(member.seed));
        Self { player, acting, random, sitting: None, climber }
    }

    /// Of a walker as it first appears: on a `seat`, or else as its root goes. If it `runs_up`, it is in its stride, as if
    /// it had been walking straight ahead.
    pub fn entering(
        stage: &Stage,
        catalogue: &Catalogue,
        member: &Member,
        root: &Root,
        seat: Option<Vec3>,
        runs_up: bool,
    ) -> Self {
        let run_up = if runs_up && !root.is_halting() { RUN_UP } else { 0 };
        let earlier = |ticks: u32| {
            let mut root = *root;
            root.place.position -= root.world_velocity() * (ticks as f32 * DT);
            root
        };
        let mut gait = [Self::new(stage, catalogue, member, &earlier(run_up), offset(member))];
        for ticks in (1..run_up).rev() {
            Self::advance::<f32>(
                stage,
                catalogue,
                &mut gait,
                &[earlier(ticks)],
                &mut [Record::new(member.id)],
            );
        }
        let [mut gait] = gait;
        seat.into_iter().for_each(|seat| gait.seat(stage, member, root, seat, None));
        gait
    }

    /// Of one who carries on from a `record` that it [`can_resume`].
    pub fn resumed(stage: &Stage, catalogue: &Catalogue, root: &Root, record: &Record) -> Self {
        let member = stage.member(record.id);
        let (mut gait, set) = (Self::new(stage, catalogue, member, root, offset(member)), stage.set(member));
        gait.player.restore(set, record);
        gait.climber
            .iter_mut()
            .for_each(|climber| **climber = Climber::new(stage, member, &mut gait.player, root));
        let sat = record
            .motion()
            .layers
            .into_iter()
            .find(|layer| layer.weight > 0.5 && set.clips[layer.clip].kind.sits());
        if let Some((seat, layer)) = record.intent().seat().zip(sat) {
            gait.seat(stage, member, root, seat, Some(layer));
        }
        gait
    }

    /// Puts it on the seat with this `edge` at once.
    fn seat(&mut self, stage: &Stage, member: &Member, root: &Root, edge: Vec3, layer: Option<Layer>) {
        let (set, offset) = (stage.set(member), self.player.offset);
        self.acting.get_or_insert_with(|| Acting::new(stage, member, offset));
        let sitting = self.sitting.insert(Sitting::new(set, member, offset));
        sitting.seat = Some(edge);
        sitting.begin(set, &self.player, seen_from(stage, root, edge), layer);
        sitting.clone().advance(set, &mut self.player, false);
        self.player.cut_to_gesture();
        self.player.upper_body =
            UpperBody::restored(Bearing { manner: 0.0, ..self.player.upper_body.bearing() });
    }

    #[inline]
    pub fn physique(&self) -> Physique {
        Physique { set: self.player.set.to_whole(), scale: self.player.scale }
    }

    #[inline]
    pub fn direct(&mut self, stage: &Stage, id: u32, direction: Direction) {
        let Direction { gesture, seat, gaze, twist, tuck, swings, dodge } = direction;
        let (member, offset) = (stage.member(id), self.player.offset);
        if gesture.is_some() || self.acting.is_some() {
            self.acting.get_or_insert_with(|| Acting::new(stage, member, offset)).asked = gesture;
        }
        if seat.is_some() || self.sitting.is_some() {
            self.sitting.get_or_insert_with(|| Sitting::new(stage.set(member), member, offset)).seat = seat;
        }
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
        let mut changing = ArrayVec::<_, { PACKS * WIDEST }>::new();
        for (place, (gait, root)) in gaits.iter().zip(roots).enumerate() {
            if !gait.player.is_content(root) || gait.acting.is_some() {
                gait.acting.as_deref().into_iter().for_each(prefetch);
                changing.push(place);
            }
        }
        for place in changing {
            let (record, root) = (&mut records[place], &roots[place]);
            record.set_overlay(gaits[place].change_action(stage, catalogue, stage.member(record.id), root));
        }
        for (pack, roots) in gaits.chunks(R::WIDTH).zip(roots.chunks(R::WIDTH)) {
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
        for (((player, mix), walker), pack) in
            players.iter_mut().zip(&mut mixes).zip(&walkers).zip(gaits.chunks(R::WIDTH))
        {
            prefetch_ahead(&pack[..pack.len() / 2], BLOCK);
            enter!(R, {
                player.footsteps.foresee(walker, player.step());
                player.play(walker, mix);
            });
        }
        for (pack, (gaits, records)) in
            gaits.chunks_mut(R::WIDTH).zip(records.chunks_mut(R::WIDTH)).enumerate()
        {
            prefetch_ahead(&gaits[gaits.len() / 2..], BLOCK);
            enter!(R, {
                let (player, mix) = (&mut players[pack], &mixes[pack]);
                Record::set_motions(records, player.aim(&walkers[pack], mix));
                Record::set_bearings(records, player.upper_body.bearing());
                player.scatter(gaits.iter_mut().map(|gait| &mut gait.player));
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

    fn change_action(
        &mut self,
        stage: &Stage,
        catalogue: &Catalogue,
        member: &Member,
        root: &Root,
    ) -> Overlay {
        let Self { player, sitting, climber, random, .. } = self;
        let Player { set: index, scale, offset, .. } = *player;
        let set = &stage.sets[index as usize];
        let acting = self.acting.get_or_insert_with(|| Acting::new(stage, member, offset));
        if let Some(sitting) = sitting.as_mut().filter(|own| !own.is_playing())
            && let Some(edge) = sitting.seat
            && root.is_halting()
            && player.is_settled(set)
        {
            sitting.sit_down(set, player, seen_from(stage, root, edge));
        }
        if let Some(sitting) = sitting.as_mut().filter(|own| own.is_playing()) {
            let seated = sitting.advance(set, player, !root.is_halting());
            return acting.sit(set, player, seated);
        }
        let detours = climber.as_ref().map_or([Place::default(); 2], |climber| climber.detours);
        player.choose(set, root, detours, || Walker::new(stage, catalogue, index, scale, *root));
        let overlay = acting.advance(set, player, random);
        self.acting.take_if(|acting| player.is_content(root) && !acting.is_busy());
        overlay
    }
}

/// Gaits that had set off together would march in step.
fn offset(member: &Member) -> f32 {
    Draw::Phase.stream(member.seed).random()
}

/// A `point` of the world in the space of a `root` that has come to rest, from the floor under that.
fn seen_from(stage: &Stage, root: &Root, point: Vec3) -> Vec3 {
    let rest = root.rest();
    rest.at_height(stage.ground_near(root.storey).height(rest.position)).inverse() * point
}

/// Whether a `record` holds all that a gait needs to carry on from it without a jolt: nothing is fading in or out that it
/// would not know how to end, and no step is being planned.
pub fn can_resume(stage: &Stage, record: &Record) -> bool {
    let (motion, set) = (record.motion(), stage.set(stage.member(record.id)));
    let plays_only = |is_allowed: fn(ClipKind) -> bool| {
        motion.layers.iter().all(|layer| layer.weight < 0.005 || is_allowed(set.clips[layer.clip].kind))
    };
    let (is_still, ahead) = (record.intent().velocity.is_zero(), motion.root * Vec2::new(0.0, 1.5));
    let is_level = stage.edges.as_ref().is_none_or(|edges| {
        let Climb { floor, feet } = record.climb();
        feet.iter()
            .all(|foot| (foot.from - floor).magnitude().at_least((foot.to - floor).magnitude()) < 0.002)
            && (motion.action == Action::Sit || !edges.are_along(motion.root * Vec2::new(0.0, -1.0), ahead))
    });
    let is_steady = match motion.action {
        Action::Walk | Action::Turn | Action::Run => {
            plays_only(|kind| kind.is_tied() || kind == ClipKind::Stand)
        }
        Action::Stand => {
            is_still
                && motion.step().swing() == 0.0
                && plays_only(|kind| matches!(kind, ClipKind::Stand | ClipKind::Wait))
        }
        Action::Sit => record.intent().seat().is_some() && plays_only(|kind| kind == ClipKind::Sit),
        Action::Start | Action::Stop => false,
    };
    let grips = |overlay: Overlay| {
        set.clips[overlay.clip].kind == ClipKind::Grip && overlay.weights.iter().any(|&weight| weight > 0.84)
    };
    is_level && is_steady && record.overlay().is_none_or(grips)
}
