//! All that a route can name, and the goals that it thereby gives a scene.

use super::places::{Area, Areas};
use super::queues::Queue;
use super::seats::Seats;
use super::table::{Table, Value};
use crate::error::{Error, Result};

const MAX_GOALS: usize = 1024;

pub struct Landmarks<'a> {
    pub areas: Areas<'a>,
    pub queues: Vec<Queue>,
    pub seats: Vec<Seats>,
    pub goals: Vec<Area>,
}

/// Where a stop is shared with others: an index into the scene's queues or its seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facility {
    Queue(usize),
    Seats(usize),
}

impl<'a> Landmarks<'a> {
    pub fn read(scene: &Table<'a>) -> Result<Self> {
        let (queues, seats) = (Queue::read_all(scene)?, Seats::read_all(scene)?);
        Ok(Self { areas: Areas::read(scene)?, queues, seats, goals: Vec::new() })
    }

    /// The goal that a `value` gives as an area.
    pub fn goal(&mut self, value: Value) -> Result<usize> {
        self.register(self.areas.area(value)?, value)
    }

    /// The queue that a `value` names, and the goal that leads to it.
    pub fn queue(&mut self, value: Value) -> Result<(usize, Facility)> {
        let index = value.among("queue", self.queues.iter().map(|queue| queue.name.as_str()))?;
        Ok((self.register(self.queues[index].end(), value)?, Facility::Queue(index)))
    }

    /// The same for seats. Each of their rows is a goal too.
    pub fn sitting(&mut self, value: Value) -> Result<(usize, Facility)> {
        let index = self.seats_named(value)?;
        let seats = self.seats[index].clone();
        seats.rows.chunks(1).try_for_each(|row| self.register(seats.aisles(row), value).map(drop))?;
        Ok((self.register(seats.aisles(&seats.rows), value)?, Facility::Seats(index)))
    }

    pub fn seats_named(&self, value: Value) -> Result<usize> {
        value.among("seats", self.seats.iter().map(|seats| seats.name.as_str()))
    }

    /// Equal areas are one goal, and share a route.
    fn register(&mut self, area: Area, asked: Value) -> Result<usize> {
        if let Some(known) = self.goals.iter().position(|goal| *goal == area) {
            return Ok(known);
        }
        if self.goals.len() == MAX_GOALS {
            return Err(asked.blame(Error::new(format!("a scene has at most {MAX_GOALS} different goals"))));
        }
        self.goals.push(area);
        Ok(self.goals.len() - 1)
    }
}
