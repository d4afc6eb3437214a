//! One thought of a pack of walkers: sense, think, avoid.

use super::avoid::{Intent, safe_part};
use super::caution::Caution;
use super::mind::Mind;
use super::sense::{Outlook, sense, sight};
use super::sound::Air;
use super::stopwatch::{Pass, Stopwatch};
use super::view::{View, Views, World};
use super::{Action, Aim, Command, Errand, Root};
use crate::brain::{Decision, Senses};
use crate::math::{Lanes, Real, Vec2, WIDEST, enter, prefetch};

/// All of a walker that only its thoughts touch.
pub struct Thinker {
    /// As of its last thought.
    pub senses: Senses,
    pub mind: Mind,
    pub caution: Caution,
}

/// A walker whose turn it is to think.
pub struct Due<'a> {
    pub slot: u32,
    pub thinker: &'a mut Thinker,
    pub root: &'a mut Root,
    pub errand: &'a Errand,
    /// What its body is doing.
    pub action: Action,
}

impl Due<'_> {
    #[inline]
    pub fn prefetch(&self, world: World) {
        prefetch(self.thinker);
        prefetch(self.root);
        prefetch(&world.everyone[self.slot as usize]);
        prefetch(world.stage.member(self.errand.id));
    }
}

/// What the thoughts of one tick share.
pub struct Thought<'a> {
    pub world: World<'a>,
    /// None if no brain makes a sound.
    pub air: Option<&'a Air>,
    pub stopwatch: &'a Stopwatch,
}

impl Thought<'_> {
    /// Gives each of a `pack`, who share a brain, a new command. `views` is room to work in.
    pub fn run<R: Real>(&self, pack: &mut [Due], views: &mut [View; WIDEST]) {
        let (views, senses) = self.stopwatch.time(Pass::Sense, || self.sense::<R>(pack, views));
        let wishes = self.stopwatch.time(Pass::Think, || self.think(pack, &senses));
        self.stopwatch.time(Pass::Avoid, || self.avoid(pack, &views, wishes));
    }

    fn sense<'a, R: Real>(&'a self, pack: &mut [Due], views: &'a mut [View]) -> (Views<'a, R>, Senses<R>) {
        enter!(R, self.world.stage.terrain.prefetch(Vec2::<R>::gather(pack, |due| &due.root.place.position)));
        let mut outlooks = [Outlook::zero(); WIDEST];
        for ((due, view), outlook) in pack.iter_mut().zip(&mut *views).zip(&mut outlooks) {
            let Thinker { senses, mind, caution } = due.thinker;
            view.look::<R>(self.world, due.slot, due.errand, due.root, sight(senses));
            *outlook = Outlook::new(view, &caution.manners, senses);
            mind.feel(due.action);
            *senses = Senses {
                held_up: caution.manners.held_up,
                ..mind.of_itself(self.world.stage.member(due.errand.id))
            };
            if let Some(air) = self.air {
                air.hear(due.slot, due.root.place, senses);
            }
        }
        let (views, outlooks) = (&views[..pack.len()], &outlooks[..pack.len()]);
        enter!(R, {
            let (views, own) =
                (Views::new(self.world, views), Senses::gather(pack, |due| &due.thinker.senses));
            let senses = sense(&views, &Outlook::gather(outlooks, |outlook| outlook), &own);
            senses.scatter(pack.iter_mut().map(|due| &mut due.thinker.senses));
            (views, senses)
        })
    }

    /// None is a wish to stand.
    fn think<R: Real>(&self, pack: &mut [Due], senses: &Senses<R>) -> [Option<Command>; WIDEST] {
        let stage = self.world.stage;
        enter!(R, {
            let mut decisions =
                <[R; Decision::NAMES.len()]>::gather(pack, |due| &due.thinker.mind.decision.0);
            stage.brain(stage.member(pack[0].errand.id)).think_for(senses, &mut decisions);
            decisions.scatter(pack.iter_mut().map(|due| &mut due.thinker.mind.decision.0));
        });
        let mut wishes = [None; WIDEST];
        for (wish, Due { thinker, errand, .. }) in wishes.iter_mut().zip(pack) {
            *wish = thinker.mind.resolve(stage, stage.member(errand.id)).filter(|_| errand.aim != Aim::Wait);
        }
        wishes
    }

    /// Gives each root the safe part of its wish.
    fn avoid<R: Real>(&self, pack: &mut [Due], views: &Views<R>, wishes: [Option<Command>; WIDEST]) {
        let mut intents = [Intent::zero(); WIDEST];
        for (lane, Due { thinker, .. }) in pack.iter_mut().enumerate() {
            intents[lane] =
                thinker.caution.intend(self.world, views.views[lane], &thinker.senses, wishes[lane]);
        }
        let (mut commands, speeds) = enter!(R, {
            let safe = safe_part(views, &Intent::gather(&intents[..pack.len()], |intent| intent));
            // Slopes and curves take a further share of the speed.
            (safe.spread(), steered(views, safe).goal_velocity.length().to_lanes())
        });
        for (lane, Due { thinker, .. }) in pack.iter_mut().enumerate() {
            commands[lane] =
                thinker.caution.settle(views.views[lane], intents[lane].wish, commands[lane], speeds[lane]);
        }
        enter!(R, {
            let roots = steered(views, Command::gather(&commands[..pack.len()], |command| command));
            roots.scatter(pack.iter_mut().map(|due| &mut *due.root));
        });
    }
}

#[inline(always)]
fn steered<R: Real>(views: &Views<R>, command: Command<R>) -> Root<R> {
    let mut root = views.own.root;
    root.steer(command, views.own.top_speed, views.slope);
    root
}
