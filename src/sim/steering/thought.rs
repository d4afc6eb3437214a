//! One thought of a pack of walkers: sense, think, avoid.

use super::avoid::{Intent, safe_part};
use super::command_filter::CommandFilter;
use super::docking::{dock, face};
use super::expression::MEMORY;
use super::foresight::clear_of_the_unyielding;
use super::mind::Mind;
use super::shoulders::Underfoot;
use crate::brain::{Decision, Senses};
use crate::frame::Action;
use crate::math::{Lanes, Real, Vec2, WIDEST, enter, prefetch, ramp};
use crate::sim::perception::{Air, Habits, Outlook, Recall, View, Views, World, sense};
use crate::sim::root::{Command, Root};
use crate::sim::schedule::THOUGHT;
use crate::sim::stopwatch::{Pass, Stopwatch};
use crate::sim::tasks::{Aim, Task};
use crate::stage::Scenario;

/// The metres that must be free ahead for a walker to take on a runner's inertia.
const ROOM_TO_RUN: f32 = 0.3;

/// All of a walker that only its thoughts touch.
pub struct Thinker {
    pub recall: Recall,
    pub mind: Mind,
    pub habits: Habits,
    pub filter: CommandFilter,
}

/// What a walker notices in a thought. It lasts only for that tick, so a crowd has room for a sixth as many.
#[derive(Clone, Default)]
pub struct Impression {
    pub slot: u32,
    pub senses: Senses,
    pub underfoot: Underfoot,
}

/// A walker whose turn it is to think.
pub struct Due<'a> {
    pub impression: &'a mut Impression,
    pub thinker: &'a mut Thinker,
    pub root: &'a mut Root,
    pub task: &'a Task,
    /// What its body is doing.
    pub action: Action,
}

impl Due<'_> {
    #[inline]
    pub fn prefetch(&self, world: World) {
        prefetch(self.thinker);
        prefetch(self.root);
        prefetch(self.task);
        prefetch(&world.everyone[self.impression.slot as usize]);
        prefetch(world.scenario.stage.member(self.task.id));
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
        let wishes = self.stopwatch.time(Pass::Think, || self.think(pack, &views, &senses));
        self.stopwatch.time(Pass::Avoid, || self.avoid(pack, &views, wishes));
    }

    fn sense<'a, R: Real>(&'a self, pack: &mut [Due], views: &'a mut [View]) -> (Views<'a, R>, Senses<R>) {
        enter!(
            R,
            self.world
                .scenario
                .stage
                .terrain
                .prefetch(Vec2::<R>::gather(pack, |due| &due.root.place.position))
        );
        let mut outlooks = [Outlook::zero(); WIDEST];
        for ((due, view), outlook) in pack.iter_mut().zip(&mut *views).zip(&mut outlooks) {
            let Thinker { recall, mind, habits, filter } = due.thinker;
            let Impression { slot, senses, .. } = due.impression;
            due.root.storey = self
                .world
                .scenario
                .floors
                .follow(due.root.on_floor())
                .map_or(due.root.storey, |floor| floor.y);
            if self.world.scenario.is_directed {
                due.root.adapt(due.task.orders.pace, recall.free_ahead > ROOM_TO_RUN);
            }
            view.habits = *habits;
            view.look::<R>(self.world, *slot, due.task, due.root, recall.sight());
            view.find_way(self.world, recall.density);
            *outlook = Outlook::new(view, filter.right_of_way.berth(habits), recall);
            mind.feel(due.action);
            *senses = Senses {
                held_up: filter.right_of_way.held_up,
                ..mind.of_itself(self.world.scenario.stage.member(due.task.id), due.task.orders.pace)
            };
            if self.world.scenario.is_directed {
                mind.sitter.update(self.world, view, due.task, due.action);
                sense_event(self.world.scenario, due.task, due.root, senses);
            }
            if let Some(air) = self.air {
                air.hear(*slot, due.root.place, senses);
            }
        }
        let (views, outlooks) = (&views[..pack.len()], &outlooks[..pack.len()]);
        enter!(R, {
            let (views, own) =
                (Views::new(self.world, views), Senses::gather(pack, |due| &due.impression.senses));
            let senses = sense(&views, &Outlook::gather(outlooks, |outlook| outlook), &own);
            senses.scatter(pack.iter_mut().map(|due| &mut due.impression.senses));
            (views, senses)
        })
    }

    /// None is a wish to stand.
    fn think<R: Real>(
        &self,
        pack: &mut [Due],
        views: &Views<R>,
        senses: &Senses<R>,
    ) -> [Option<Command>; WIDEST] {
        let scenario = self.world.scenario;
        enter!(R, {
            let mut decisions =
                <[R; Decision::NAMES.len()]>::gather(pack, |due| &due.thinker.mind.decision.0);
            scenario.brain(scenario.stage.member(pack[0].task.id)).think_for(senses, &mut decisions);
            decisions.scatter(pack.iter_mut().map(|due| &mut due.thinker.mind.decision.0));
        });
        let mut wishes = [None; WIDEST];
        for ((wish, Due { impression, thinker, task, .. }), view) in
            wishes.iter_mut().zip(pack).zip(views.views)
        {
            thinker.recall = Recall::of(&impression.senses);
            let Mind { attention, shoulders, decision, .. } = &mut thinker.mind;
            shoulders.fit(self.world, view, &mut impression.underfoot);
            attention.attend(self.world, view, task, &impression.senses, decision);
            let own = thinker.mind.resolve(scenario, scenario.stage.member(task.id), task.orders.pace);
            *wish = own.filter(|_| task.aim != Aim::Wait);
            if scenario.is_directed {
                thinker.mind.cue = task.orders.play;
                *wish = as_directed(task, view, *wish).filter(|_| !thinker.mind.sitter.is_rooted);
            }
            if (self.world.foreknowledge.is_some() || !self.world.outsiders.is_empty())
                && !thinker.mind.sitter.is_rooted
            {
                *wish = clear_of_the_unyielding(self.world, view, *wish);
            }
        }
        wishes
    }

    /// Gives each root the safe part of its wish.
    fn avoid<R: Real>(&self, pack: &mut [Due], views: &Views<R>, wishes: [Option<Command>; WIDEST]) {
        let mut intents = [Intent::zero(); WIDEST];
        for (lane, Due { impression, thinker, .. }) in pack.iter_mut().enumerate() {
            intents[lane] =
                thinker.filter.intend(self.world, views.views[lane], &impression.senses, wishes[lane]);
        }
        let (mut commands, speeds) = enter!(R, {
            let safe = safe_part(views, &Intent::gather(&intents[..pack.len()], |intent| intent));
            // Slopes and curves take a further share of the speed.
            (safe.spread(), steered(views, safe).goal_velocity.length().to_lanes())
        });
        for (lane, Due { thinker, .. }) in pack.iter_mut().enumerate() {
            commands[lane] =
                thinker.filter.settle(views.views[lane], intents[lane].wish, commands[lane], speeds[lane]);
            if thinker.mind.sitter.is_rooted {
                commands[lane] = Command::default();
            }
        }
        enter!(R, {
            let roots = steered(views, Command::gather(&commands[..pack.len()], |command| command));
            roots.scatter(pack.iter_mut().map(|due| &mut *due.root));
        });
    }
}

/// A brain's `wish`, as far as its task leaves it a say.
fn as_directed(task: &Task, view: &View, wish: Option<Command>) -> Option<Command> {
    let (root, orders) = (&view.own.root, &task.orders);
    match task.aim {
        aim if orders.holds || aim == Aim::Wait => orders.facing.and_then(|yaw| face(root, yaw)),
        Aim::Dock(own) => dock(root, &own, wish),
        // One who has a mark to keep does not ease off for comfort.
        _ if orders.is_timed => wish.map(|wish| {
            let speed = wish.velocity.z.mix(orders.pace, ramp(wish.velocity.z / orders.pace, 0.3, 0.7));
            Command { velocity: Vec2::new(wish.velocity.x, speed), ..wish }
        }),
        _ => wish,
    }
}

fn sense_event(scenario: &Scenario, task: &Task, root: &Root, senses: &mut Senses) {
    if let Some(alarm) = task.alarm() {
        let way = (scenario.scene.events[alarm.event].place.at - root.place.position).turned(-root.place.yaw);
        senses.event = (alarm.age + THOUGHT).at_most(MEMORY);
        (senses.event_bearing, senses.event_distance) = (way.yaw().to_degrees(), way.length());
    }
}

#[inline(always)]
fn steered<R: Real>(views: &Views<R>, command: Command<R>) -> Root<R> {
    let mut root = views.own.root;
    root.steer(command, views.own.top_speed, views.slope);
    root
}
