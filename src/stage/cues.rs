//! Refusing direction that a cast could not take: a clip or a joint that it lacks, and a mark that comes too soon.

use std::collections::BTreeSet;

use super::member::Member;
use super::scenario::Scenario;
use super::unreachable::check_way;
use crate::anim::Prop;
use crate::error::{Error, Result};
use crate::math::{DT, Real};
use crate::scene::{Itinerary, Stop};

/// The share of its top speed that a walker is counted on to keep up, and the seconds that it takes to get going.
const SUSTAINED: f32 = 0.72;
const GETTING_GOING: f32 = 1.8;

/// For a cast that has its starts.
pub fn check(scenario: &Scenario) -> Result<()> {
    let (Scenario { stage, scene, .. }, mut seen) = (scenario, BTreeSet::new());
    for member in &stage.cast {
        let (group, set) = (scenario.group(member), stage.set(member));
        let start = member.start.position.at_height(member.storey);
        scene
            .itineraries(group, member.index)
            .skip(1)
            .try_for_each(|own| check_way(scenario, member, own, start))?;
        if member.party == member.id || group.singles.contains_key(&member.index) {
            check_marks(scenario, member, scenario.itinerary(member))?;
        }
        let single = group.singles.contains_key(&member.index).then_some(member.index);
        if !seen.insert((member.group, single, member.set, member.prop)) {
            continue;
        }
        let plays =
            scene.itineraries(group, member.index).flat_map(|own| &own.stops).flat_map(|stop| &stop.play);
        if let Some(play) = plays.into_iter().find(|play| set.play(&play.name).is_none()) {
            let error = Error::unknown("clip", &play.name, set.plays().map(|(_, clip)| clip.name.as_str()));
            return Err(scene.blame(play.origin.unwrap_or_default(), error));
        }
        if let Some(prop) = member.prop.filter(|&prop| stage.props[prop].joint_of(&set.rig).is_none()) {
            let own = set.rig.skeleton.joints.iter().map(|joint| joint.name.as_str());
            let error =
                Error::unknown("joint", &stage.props[prop].joint, Prop::JOINTS.into_iter().chain(own));
            return Err(scene.blame(scene.props[prop].origin, error));
        }
    }
    Ok(())
}

fn check_marks(scenario: &Scenario, member: &Member, itinerary: &Itinerary) -> Result<()> {
    let delay = scenario.role(member).traits.delay.map_or(0.0, |delay| delay.bounds()[1]);
    let mut time = member.due.unwrap_or(0) as f32 * DT - scenario.scene.warm_up + delay;
    let mut from = member.start.position.at_height(member.storey);
    for stops in itinerary.stops.split_inclusive(|stop| stop.at.is_some()) {
        let [before @ .., last @ Stop { goal: Some(goal), at: Some(at), .. }] = stops else { break };
        let mark = scenario.mark(member, *goal);
        let going = scenario.way_to_mark(from, stops, mark) / (SUSTAINED * scenario.stage.top_speed(member));
        let earliest = libm::ceilf(10.0 * (time + Scenario::waits(before)[1] + GETTING_GOING + going)) / 10.0;
        if *at < earliest {
            let error = Error::new(format!(
                "walker {} of group `{}` cannot be at its mark by {at} s: the earliest is {:.1} s, at a run",
                member.index,
                scenario.group(member).name,
                earliest.at_least(0.0),
            ));
            return Err(scenario
                .scene
                .blame(last.origin, error.mend("give a later `at`, or a nearer start")));
        }
        (from, time) = (mark, at + Scenario::waits(std::slice::from_ref(last))[1] - 0.5 * GETTING_GOING);
    }
    Ok(())
}
