//! Carrying out directives: those that a program gives now, and those that it gave when the run was first made.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::perception::Outsider;
use super::traffic::Traffic;
use crate::error::{Error, Result};
use crate::math::{DT, Vec3};
use crate::scene::{Event, MAX_WALKERS, Spot};
use crate::stage::{Directive, Member, Scenario};

#[derive(Default)]
pub struct Prompter {
    /// How many of the stage's directives are done, and how many of those called a walk-on.
    done: usize,
    called: usize,
    /// What directives change in a scenario, as it was before the first.
    written: Option<(Vec<Event>, bool)>,
}

/// A crowd after one of its frames.
pub struct Between<'a> {
    pub scenario: &'a mut Arc<Scenario>,
    pub traffic: &'a mut Traffic,
    pub frame: u32,
}

impl Prompter {
    /// The `scenario` as it was at frame 0, with all that its crowd has been told.
    pub fn afresh(&self, scenario: &Arc<Scenario>) -> Arc<Scenario> {
        let Some(written) = self.written.clone() else { return scenario.clone() };
        let mut scenario = Scenario { errands: Vec::new(), ..Scenario::clone(scenario) };
        scenario.routes.truncate(scenario.scene.goals.len());
        (scenario.scene.events, scenario.is_directed) = written;
        Arc::new(scenario)
    }

    /// Does again what was done after this frame. In a retake nobody is left to be told.
    pub fn replay(&mut self, crowd: &mut Between) {
        while let Some(&(frame, directive)) = crowd.scenario.stage.script.directives.get(self.done)
            && frame <= crowd.frame
            && crowd.scenario.stage.fates.is_empty()
        {
            // Only a run that was altered has one that fails, and that then differs from its frames.
            _ = self.carry_out(crowd, directive);
            self.done += 1;
        }
        crowd.traffic.steering.outsiders.iter_mut().for_each(|own| own.age(crowd.frame));
    }

    /// Adds a walker to a `group`, and returns its id.
    pub fn add(&mut self, crowd: &mut Between, group: &str, at: Vec3) -> Result<u32> {
        let member @ Member { id, .. } = crowd.scenario.walk_on(group, at, self.called as u32)?;
        if id >= MAX_WALKERS {
            return Err(Error::new(format!(
                "a run has at most {MAX_WALKERS} walkers, with those who have left"
            )));
        }
        self.check_room()?;
        self.forget_the_future(crowd);
        let stage = Arc::make_mut(crowd.scenario).stage_mut();
        stage.cast.push(member);
        stage.walk_ons += 1;
        self.carry_out(crowd, Directive::Enter)?;
        self.note(crowd, Directive::Enter);
        Ok(id)
    }

    /// One that fails changes nothing.
    pub fn give(&mut self, crowd: &mut Between, directive: Directive) -> Result<()> {
        self.check_room()?;
        self.carry_out(crowd, directive)?;
        self.note(crowd, directive);
        Ok(())
    }

    fn check_room(&self) -> Result<()> {
        (self.done < Directive::MOST)
            .then_some(())
            .ok_or_else(|| Error::new(format!("a run holds at most {} commands", Directive::MOST)))
    }

    fn note(&mut self, crowd: &mut Between, directive: Directive) {
        self.forget_the_future(crowd);
        let stage = Arc::make_mut(crowd.scenario).stage_mut();
        stage.has_comings_and_goings |= matches!(directive, Directive::Enter | Directive::Leave { .. });
        stage.script.directives.push((crowd.frame, directive));
        self.done += 1;
    }

    /// A crowd that has gone back, and is told something new, no longer does what it was told later.
    fn forget_the_future(&self, crowd: &mut Between) {
        let stage = Arc::make_mut(crowd.scenario).stage_mut();
        stage.script.directives.truncate(self.done);
        stage.cast.truncate(stage.billed().len() + self.called);
        stage.walk_ons = self.called;
    }

    fn carry_out(
        &mut self,
        Between { scenario, traffic, frame }: &mut Between,
        directive: Directive,
    ) -> Result<()> {
        directive.check()?;
        let scenario = Arc::make_mut(scenario);
        self.written.get_or_insert_with(|| (scenario.scene.events.clone(), scenario.is_directed));
        let outsiders = &mut traffic.steering.outsiders;
        match directive {
            Directive::Enter => {
                let member = scenario.stage.cast.get(scenario.stage.billed().len() + self.called);
                traffic.wings.push((member.ok_or_else(|| Error::new("nobody is left to enter"))?.id, None));
                self.called += 1;
            }
            Directive::Leave { id } => match find(traffic, id)? {
                Found::Present(slot) => traffic.tasks[slot].leave(),
                Found::Waiting(place) => _ = traffic.wings.remove(place),
            },
            Directive::Send { id, to } => send(scenario, traffic, id, to)?,
            Directive::Raise { event: index, place } => {
                let event = scenario
                    .scene
                    .events
                    .get_mut(index)
                    .ok_or_else(|| Error::new("there is no such event"))?;
                let own = self.written.as_ref().map_or(event.place, |(events, _)| events[index].place);
                (event.at, event.place) =
                    (*frame as f32 * DT, place.map_or(own, |at| Spot { at: at.flat(), y: Some(at.y) }));
                traffic.tasks.iter_mut().for_each(|task| task.rearm(scenario, index));
            }
            Directive::Move { body, ends, radius } => {
                match outsiders.iter().position(|own| own.key == body) {
                    Some(known) => {
                        outsiders[known] = Outsider::new(body, ends, radius, *frame, Some(&outsiders[known]))
                    }
                    None if outsiders.len() < Outsider::MOST => {
                        outsiders.push(Outsider::new(body, ends, radius, *frame, None))
                    }
                    None => {
                        return Err(Error::new(format!(
                            "a crowd has at most {} outside bodies",
                            Outsider::MOST
                        )));
                    }
                }
            }
            Directive::Remove { body } => {
                let known = outsiders.iter().position(|own| own.key == body);
                outsiders.remove(known.ok_or_else(|| Error::new(format!("there is no body {body}")))?);
            }
        }
        Ok(())
    }
}

enum Found {
    /// In a slot.
    Present(usize),
    /// At a place in the wings.
    Waiting(usize),
}

fn find(traffic: &Traffic, id: u32) -> Result<Found> {
    let slot = traffic
        .tasks
        .binary_search_by_key(&id, |task| task.id)
        .ok()
        .filter(|&slot| !traffic.tasks[slot].has_left());
    let waiting = || traffic.wings.iter().position(|&(own, _)| own == id).map(Found::Waiting);
    slot.map(Found::Present).or_else(waiting).ok_or_else(|| Error::new(format!("walker {id} is not there")))
}

/// With all its party. An errand that nobody is on any longer gives up its route.
fn send(scenario: &mut Scenario, traffic: &mut Traffic, id: u32, to: Vec3) -> Result<()> {
    let (found, floor) = (find(traffic, id)?, scenario.open_floor(to)?);
    let member = *scenario.stage.member(id);
    let from = match found {
        Found::Present(slot) => traffic.steering.roots[slot].on_floor(),
        Found::Waiting(_) => member.start.position.at_height(member.storey),
    };
    let waiting = traffic.wings.iter().filter_map(|&(_, errand)| errand);
    let busy: BTreeSet<usize> =
        traffic.tasks.iter().filter_map(|task| task.errand()).chain(waiting).collect();
    let free = || (0..).find(|index| !busy.contains(index));
    let index = scenario.errands.iter().position(|own| own.to == floor).or_else(free).unwrap_or_default();
    let (errand, route) = scenario.errand(from, to, index)?;
    if index < scenario.errands.len() {
        (scenario.errands[index], scenario.routes[scenario.scene.goals.len() + index]) = (errand, route);
    } else {
        scenario.errands.push(errand);
        scenario.routes.push(route);
    }
    scenario.is_directed = true;
    match found {
        Found::Present(_) => {
            let party =
                traffic.tasks.iter_mut().filter(|task| scenario.stage.member(task.id).party == member.party);
            party.for_each(|task| task.send(scenario, index));
        }
        Found::Waiting(place) => traffic.wings[place].1 = Some(index),
    }
    Ok(())
}
