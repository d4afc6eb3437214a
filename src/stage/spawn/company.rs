//! Starts that depend on others: beside the first of a party, and on seats.

use std::f32::consts::PI;

use rand::RngExt;

use super::{Ground, SNUG, Spawn, face, is_clear};
use crate::error::{Error, Result};
use crate::math::{Vec2, Vec3};
use crate::scene::Origin;
use crate::stage::member::{Draw, Member};
use crate::stage::scatter::PACKED;
use crate::stage::unreachable::cut_off;

/// The half turns from the way that the first of a party faces at which the others are put, the best first.
const BESIDE: [f32; 8] = [0.5, -0.5, 0.75, -0.75, 1.0, 0.25, -0.25, 0.0];

impl Spawn<'_> {
    /// Puts a group on some `seats` at random, each party side by side if it can be.
    pub(super) fn seat(
        &mut self,
        members: &[Member],
        seats: usize,
        origin: Origin,
        is_taken: &mut [bool],
    ) -> Result<()> {
        let (scenario, named) = (self.scenario, self.scenario.seating.named[seats].clone());
        let (all, is_taken) = (&scenario.seating.all[named.clone()], &mut is_taken[named]);
        let room = is_taken.iter().filter(|&&is_taken| !is_taken).count();
        if members.len() > room {
            let (group, name) = (&scenario.group(&members[0]).name, &scenario.scene.seats[seats].name);
            let error = Error::new(format!(
                "group `{group}` has {} to seat, and `{name}` has room for {room}",
                members.len()
            ));
            return Err(scenario.scene.blame(origin, error.mend("lower the count, or add seats")));
        }
        let mut longest = all.len();
        for party in members.chunk_by(|one, next| one.party == next.party) {
            let first = Draw::Seat.stream(party[0].seed).random_range(0..all.len() as u32) as usize;
            let from = |first: usize| (first..all.len()).chain(0..first);
            let holds_it = |&seat: &usize| {
                (seat..seat + party.len())
                    .all(|next| all.get(next).is_some_and(|own| own.row == all[seat].row && !is_taken[next]))
            };
            let together = (party.len() <= longest).then(|| from(first).find(holds_it)).flatten();
            longest = together.map_or(longest.min(party.len() - 1), |_| longest);
            let free: Vec<usize> =
                from(together.unwrap_or(first)).filter(|&seat| !is_taken[seat]).take(party.len()).collect();
            for (member, seat) in party.iter().zip(free) {
                let place = all[seat].stand(&scenario.stage.leg(member));
                (is_taken[seat], self.seated[member.id as usize]) = (true, Some(place.yaw));
                self.put(member, place.position.at_height(all[seat].storey));
            }
        }
        Ok(())
    }

    /// Puts a walker beside the first of its party, or as near as there is room.
    pub(super) fn join(&mut self, member: &Member, ground: &Ground) -> Result<()> {
        let (scenario, first) = (self.scenario, self.scenario.stage.member(member.party));
        let (leader, mates) =
            (self.points[first.id as usize], &self.points[first.id as usize..member.id as usize]);
        let yaw = face(scenario, first, leader)?.yaw;
        let around = (0..8u8).flat_map(|ring| {
            BESIDE.map(|turn| Vec2::from_yaw(yaw + turn * PI) * (0.75 + 0.4 * f32::from(ring)))
        });
        let is_free = |at: Vec3, gap: f32| {
            is_clear(&scenario.stage, at, gap)
                && !scenario.stage.obstacles.on(leader.y).crosses(leader.flat(), at.flat())
                && cut_off(scenario, scenario.itinerary(member), at).is_none()
                && mates.iter().all(|&mate| (mate - at).length() >= gap)
                && (member.due.is_some() || self.taken.within(at, gap).is_none())
        };
        let floors = || around.clone().filter_map(|way| scenario.floors.follow(leader + way.at_height(0.0)));
        let found = [SNUG, PACKED]
            .into_iter()
            .find_map(|gap| floors().find(|&at| is_free(at, gap)))
            .ok_or_else(|| {
                let error = Error::new(format!(
                    "there is no room in {} for a whole party of group `{}`",
                    ground.area.name,
                    scenario.group(member).name
                ));
                scenario.scene.blame(ground.area.origin, error.mend("lower the count, or enlarge the area"))
            })?;
        self.put(member, found);
        Ok(())
    }
}
