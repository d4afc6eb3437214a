//! Parties: one leads, by its own task, and the rest keep their places about it.

use std::f32::consts::{PI, TAU};

use arrayvec::ArrayVec;
use rand::RngExt;

use super::aim::{Aim, Dock, Orders};
use super::part::Turn;
use super::task::Task;
use crate::frame::Purpose;
use crate::math::{Place, Real, Vec2, ramp};
use crate::scene::{Group, Spot};
use crate::sim::root::Root;
use crate::stage::{Draw, Scenario, is_open};
use crate::world::obstacles::STOREY;

/// Metres from one to the next: abreast at ease, abreast in a crowd, and in file.
const SPACING: (f32, f32, f32) = (0.73, 0.62, 0.9);
/// The densities over which they close up, and the metres by which the middle of three then drops back.
const CROWDED: (f32, f32, f32) = (0.03, 0.22, 0.4);
/// The share of a density that is still felt a period later, so that they do not spread out in every gap.
const LINGERING: f32 = 0.98;
/// The densities over which they fall into file.
const THRONGED: (f32, f32) = (0.9, 1.5);
/// The most who walk on one side of the leader. The rest make further rows.
const ON_A_SIDE: usize = 2;
/// Metres of wall that they keep from, and for how far behind and ahead of the leader.
const ELBOW: (f32, [f32; 2]) = (0.32, [-0.8, 3.0]);
/// Metres ahead that a follower steers for, and seconds in which it makes up most of a lag.
const STEERING: (f32, f32) = (1.5, 0.9);
/// The share of its pace by which it hurries to do so, and the metres per second under which it would sooner stand.
const HURRY: (f32, f32) = (1.35, 0.25);
/// Metres of someone's lag over which the leader slows to a halt.
const STRAGGLING: (f32, f32) = (0.5, 3.5);
/// Metres: between two who talk, by which each may be off, and beyond which the leader is out of reach.
const TALKING: (f32, f32, f32) = (0.95, 0.2, 8.0);
/// Seconds of standing that are worth turning to each other for, and those for which each then speaks.
const CHAT: (f32, f32) = (2.0, 4.0);
/// The seconds between one walker's glances at the others, and the most that one lasts.
const GLANCES: (f32, f32) = (5.0, 1.8);
/// Of a walker's height.
const EYES: f32 = 0.93;

type Mates<T> = ArrayVec<T, { Group::LARGEST_PARTY }>;

/// What a leader's own senses tell.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub density: f32,
    /// Seconds since its brain decided to stand.
    pub stood: f32,
}

struct Party<'a> {
    scenario: &'a Scenario,
    tasks: &'a mut [Task],
    roots: &'a [Root],
    leader: usize,
    /// Those who have no seat or place in a queue to go to, from the leader's right to its left.
    followers: Mates<usize>,
}

/// Gives orders to those of one party who are present. `around` is given the place of one among them.
pub fn keep_together(
    scenario: &Scenario,
    tasks: &mut [Task],
    roots: &[Root],
    around: impl Fn(usize) -> Surroundings,
    now: f32,
) {
    let has_own_way = |task: &Task| {
        let member = scenario.stage.member(task.id);
        *scenario.itinerary(member) != scenario.group(member).role.itinerary
    };
    let staying = || (0..tasks.len()).filter(|&one| !tasks[one].has_left());
    let leading = staying().find(|&one| !tasks[one].part.follows && has_own_way(&tasks[one]));
    let Some(leader) = leading.or(staying().next()) else { return };
    tasks[leader].take_the_lead(scenario);
    let mut party = Party { scenario, tasks, roots, leader, followers: Mates::new() };
    party.muster();
    let (Surroundings { density, stood }, felt) = (around(leader), &mut party.tasks[leader].part.density);
    *felt = density.at_least(*felt * LINGERING - 1e-4);
    let chief = &party.tasks[leader];
    let chats = match chief.aim {
        Aim::Wait | Aim::Back(_) | Aim::Sit => chief.clock + chief.part.waited > CHAT.0,
        Aim::Roam => stood > 0.5 * CHAT.0,
        _ => false,
    };
    match (chief.aim, chief.orders.facing.filter(|_| chats)) {
        (Aim::Dock(dock), _) if chief.part.seat.is_none() => party.line_up(dock.place),
        (_, Some(yaw)) => party.line_up(Place { yaw, ..roots[leader].rest() }),
        _ if chats => party.gather(),
        _ => party.walk(density),
    }
    party.converse(chats, now);
}

impl Task {
    /// One whose leader has gone makes for the same stop by itself.
    fn take_the_lead(&mut self, scenario: &Scenario) {
        if std::mem::take(&mut self.part.follows) {
            self.next = self.next.saturating_sub(1);
            self.move_on(scenario);
        }
    }
}

impl Party<'_> {
    /// Has the others take the leader's stop, and leave what it has left.
    fn muster(&mut self) {
        let chief = &self.tasks[self.leader];
        let (next, purpose, pace, script, event) =
            (chief.next, chief.purpose(), chief.pace, chief.script, (chief.part.event, chief.part.errand));
        let (facility, waited) = (chief.part.facility, chief.part.waited);
        let is_booked = chief.part.seat.is_some() || matches!(chief.part.turn, Some(Turn::Place(_)));
        for (one, task) in
            self.tasks.iter_mut().enumerate().filter(|(one, task)| *one != self.leader && !task.has_left())
        {
            (task.next, task.is_led, task.orders.purpose) = (next, true, Some(purpose));
            let part = &mut *task.part;
            (part.follows, task.pace, task.script, (part.event, part.errand)) = (true, pace, script, event);
            if !is_booked || part.facility != facility {
                task.give_up(facility);
            }
            task.part.waited = waited;
            if task.part.turn.is_none()
                && !matches!((task.part.seat, task.aim), (Some(_), Aim::Sit | Aim::Dock(_)))
            {
                self.followers.push(one);
            }
        }
        let root = self.roots[self.leader].place;
        let aside = |&one: &usize| self.roots[one].place.relative_to(root).position.x;
        self.followers.sort_by(|one, other| aside(one).total_cmp(&aside(other)));
    }

    /// Abreast, in a V or in file, as the walls and a crowd of this `density` allow.
    fn walk(&mut self, density: f32) {
        let (chief, root) = (&self.tasks[self.leader], &self.roots[self.leader]);
        let (rest, Orders { pace, is_timed, .. }) = (root.rest(), chief.orders);
        let to_go =
            chief.aim.lead(self.scenario, root.on_floor()).map_or(f32::from(u16::MAX), |lead| lead.distance);
        let mut worst = 0.0;
        for (one, slot) in self.slots(density, to_go) {
            let own = self.roots[one].rest().relative_to(rest).position;
            let (ahead, off) = (Vec2::new(slot.x, slot.z.at_least(own.z) + STEERING.0), slot - own);
            let toward = if self.sees(one, rest * ahead) { rest * ahead } else { root.place.position };
            let is_lost = !self.head_for(one, Aim::Towards(toward, to_go + off.length() + 0.1), toward);
            let lag = match self.tasks[one].aim.lead(self.scenario, self.roots[one].on_floor()) {
                Some(lead) if is_lost => lead.distance - to_go - SPACING.2,
                _ => off.z.at_least(off.x.magnitude() - SPACING.0),
            };
            let speed = root.goal_velocity.z + if is_lost { lag } else { off.z } / STEERING.1;
            let speed = speed + (off.x.magnitude() - SPACING.0).at_least(0.0) * f32::from(!is_lost);
            let orders = &mut self.tasks[one].orders;
            orders.pace = speed.within(HURRY.1, HURRY.0 * pace);
            orders.holds |= speed < HURRY.1;
            // One who is ahead of its place turns the way that they will go while it waits.
            orders.facing = orders.facing.or((speed < HURRY.1 && !root.is_halting()).then_some(rest.yaw));
            worst = lag.at_least(worst);
        }
        let (orders, share) = (
            &mut self.tasks[self.leader].orders,
            ramp(worst / pace.at_least(1.0).sqrt(), STRAGGLING.1, STRAGGLING.0),
        );
        if !is_timed {
            orders.pace = (pace * share).at_least(HURRY.1);
            orders.holds |= pace * share < HURRY.1;
        }
    }

    /// Each follower's place in the leader's own space, so many metres from the end of its way.
    fn slots(&self, density: f32, to_go: f32) -> Mates<(usize, Vec2)> {
        let (root, crowded) =
            (&self.roots[self.leader], ramp(self.tasks[self.leader].part.density, CROWDED.0, CROWDED.1));
        let (obstacles, heading) =
            (self.scenario.stage.obstacles.on(root.storey), Vec2::from_yaw(root.place.yaw));
        let ahead =
            obstacles.free_distance(root.place.position, heading, ELBOW.1[1].at_most(to_go + 0.5)) - ELBOW.0;
        let fits = |aside: f32| {
            let [from, beside, to] = [ELBOW.1[0], 0.0, ahead]
                .map(|along| root.place * Vec2::new(aside + ELBOW.0 * aside.signum(), along));
            !obstacles.crosses(root.place.position, beside)
                && !obstacles.crosses(beside, to)
                && !obstacles.crosses(beside, from)
                && self.scenario.stage.field.clearance(beside) > 0.0
        };
        let spacing = SPACING.0.mix(SPACING.1, crowded);
        let (open, mut slots) = (ramp(density, THRONGED.1, THRONGED.0), Mates::new());
        let rightwards = self
            .followers
            .partition_point(|&one| self.roots[one].place.relative_to(root.place).position.x < 0.0);
        // Those who find a wall on their side cross over behind the leader.
        let rightwards = match [-spacing, spacing].map(fits) {
            [true, false] => self.followers.len(),
            [false, true] => 0,
            _ => rightwards,
        };
        let (right, left) = self.followers.split_at(rightwards);
        let mut last = 0.0;
        for (sign, side) in [(-1.0, right.iter().rev().collect::<Mates<_>>()), (1.0, left.iter().collect())] {
            let mut inner = Vec2::ZERO;
            for (place, &one) in side.into_iter().enumerate() {
                let widths =
                    [1.0, 0.85, 0.6].map(|share| spacing * share * open * f32::from(place < ON_A_SIDE));
                let width = widths.into_iter().find(|&width| width > 0.3 && fits(inner.x + sign * width));
                inner = match width {
                    Some(width) => {
                        inner
                            + Vec2::new(
                                sign * width,
                                -(spacing * spacing - width * width).at_least(0.0).sqrt(),
                            )
                    }
                    None => {
                        last -= SPACING.2;
                        Vec2::new(0.0, last)
                    }
                };
                slots.push((one, inner));
            }
        }
        if let [(_, one), (_, other)] = &mut slots[..]
            && one.z == 0.0
            && other.z == 0.0
        {
            let bend = CROWDED.2 * crowded;
            (one.z, other.z) = if one.x * other.x < 0.0 { (bend, bend) } else { (-bend, 0.0) };
        }
        slots
    }

    /// Side by side with a leader who is to stand at a `place`, or else behind it.
    fn line_up(&mut self, place: Place) {
        let right =
            self.followers.partition_point(|&one| self.roots[one].place.relative_to(place).position.x < 0.0);
        for (index, one) in self.followers.clone().into_iter().enumerate() {
            let aside = if index < right { index as f32 - right as f32 } else { (index + 1 - right) as f32 };
            self.stand(one, place * Place { position: Vec2::new(aside * SPACING.1, -0.15), yaw: 0.0 });
        }
    }

    /// In a ring, facing inwards.
    fn gather(&mut self) {
        if self.followers.is_empty() {
            return;
        }
        let (rest, count) = (self.roots[self.leader].rest(), self.followers.len() as f32 + 1.0);
        let ways =
            self.followers.iter().map(|&one| (self.roots[one].rest().position - rest.position).capped(1.0));
        let inwards = ways.fold(Vec2::from_yaw(rest.yaw) * 0.3, |sum, way| sum + way).yaw();
        let turns = matches!(self.tasks[self.leader].aim, Aim::Wait | Aim::Back(_));
        let inwards = if turns { inwards } else { rest.yaw };
        self.tasks[self.leader].orders.facing.get_or_insert(inwards);
        let (radius, first) =
            (0.5 * TALKING.0 / (PI / count).sine_cosine().0, Place { yaw: inwards, ..rest });
        let bearing = |&one: &usize| self.roots[one].place.relative_to(first).position.yaw();
        let mut order = self.followers.clone();
        order.sort_by(|one, other| bearing(other).total_cmp(&bearing(one)));
        for (place, one) in (1u8..).zip(order) {
            let yaw = inwards - TAU * f32::from(place) / count;
            let position = rest.position + (Vec2::from_yaw(inwards) - Vec2::from_yaw(yaw)) * radius;
            self.stand(one, Place { position, yaw: yaw.wrapped() });
        }
    }

    /// Sends a follower to stand at a `place`, or near the leader if there is no room there.
    fn stand(&mut self, one: usize, place: Place) {
        let (stage, leader) = (&self.scenario.stage, self.roots[self.leader].on_floor());
        let floor = self.scenario.floors.follow(place.position.at_height(leader.y));
        let has_room = floor.is_some_and(|at| is_open(stage, at))
            && !stage.obstacles.on(leader.y).crosses(leader.flat(), place.position);
        let way = (leader - self.roots[one].on_floor()).flat();
        if has_room
            && self.head_for(
                one,
                Aim::Dock(Dock { place, slack: TALKING.1, backs_up: false }),
                place.position,
            )
        {
            return;
        }
        if self.head_for(one, Aim::Spot(leader.flat()), leader.flat()) && way.length() < 1.5 * TALKING.0 {
            self.tasks[one].orders.holds = true;
            self.tasks[one].orders.facing.get_or_insert(way.yaw());
        }
    }

    fn sees(&self, one: usize, point: Vec2) -> bool {
        let (at, leader) = (self.roots[one].on_floor(), self.roots[self.leader].on_floor());
        let way = leader - at;
        way.length() < TALKING.2
            && way.y.magnitude() < 0.7 * STOREY
            && self.scenario.stage.is_in_view(at, point)
    }

    /// Gives a follower an `aim` that takes it to a `point`, or else the route of the party. Returns whether it is the first.
    fn head_for(&mut self, one: usize, aim: Aim, point: Vec2) -> bool {
        let chief = &self.tasks[self.leader];
        let goal = match chief.aim {
            Aim::Goal(goal) => Some(goal),
            _ => chief.stop(self.scenario).and_then(|stop| stop.goal),
        };
        let at = self.roots[one].on_floor();
        let goal = goal.filter(|&goal| !self.sees(one, point) && !self.scenario.routes[goal].has_arrived(at));
        self.tasks[one].aim = goal.map_or(aim, Aim::Goal);
        goal.is_none()
    }

    /// Those who `chat` watch whoever speaks, and those who walk glance at each other.
    fn converse(&mut self, chat: bool, now: f32) {
        let (stage, count) = (&self.scenario.stage, self.tasks.len());
        let chief = &self.tasks[self.leader];
        if count < 2
            || chief.look_at(self.scenario).is_some()
            || chief.purpose() == Purpose::Travel && chief.pace > 2.0
        {
            return;
        }
        let (seed, is_busy) = (stage.member(chief.id).seed, chief.orders.play.is_some());
        let spell = |seed: u64, seconds: f32| {
            let turns = (now + 86_400.0) / seconds + Draw::Party.stream(!seed).random::<f32>();
            (Draw::Party.stream(seed ^ turns as u64), (turns - turns.whole_part()) * seconds)
        };
        let speaker = spell(seed, CHAT.1).0.random_range(0..count as u32) as usize;
        for one in 0..count {
            let member = stage.member(self.tasks[one].id);
            let (mut random, since) = spell(member.seed, GLANCES.0);
            let other = (one + random.random_range(1..count as u32) as usize) % count;
            let other = if chat && one != speaker { speaker } else { other };
            let (root, watched) = (&self.roots[other], stage.member(self.tasks[other].id));
            let way = root.place.relative_to(self.roots[one].place).position;
            if (chat || since < GLANCES.1 * random.random::<f32>().sqrt())
                && way.length() < 2.5
                && way.z > -0.4
            {
                let ground = stage.ground_under(root.on_floor()).unwrap_or(root.storey);
                let eyes = (self.tasks[one].aim != Aim::Sit).then_some(ground + EYES * watched.height);
                let orders = &mut self.tasks[one].orders;
                orders.gaze.get_or_insert(Spot { at: root.place.position, y: eyes });
                if chat && one == speaker && member.prop.is_none() && !is_busy {
                    orders.play = orders.play.or(stage.set(member).play("talk").map(|clip| (clip, true)));
                }
            }
        }
    }
}
