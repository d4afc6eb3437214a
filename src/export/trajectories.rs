//! The path of each pelvis, as one table for PedPy or for a spreadsheet.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use rayon::prelude::*;

use super::folder::{Appender, Folder, Target};
use super::shot::Shot;
use super::sink::Export;
use super::walkable;
use crate::error::Result;
use crate::files::push_decimal;
use crate::frame::{ActiveSet, BLOCK, Frame, Record};
use crate::math::{Real, TICK_RATE, Vec3};
use crate::run::Lifetime;
use crate::stage::Stage;

const BUFFERED_BYTES: usize = 1 << 20;
const CSV_COLUMNS: [&str; 9] = ["id", "frame", "x", "y", "z", "time_s", "heading_deg", "action", "group"];

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Csv,
    Pedpy,
}

pub struct TrajectoryExport {
    stage: Arc<Stage>,
    shot: Shot,
    dialect: Dialect,
    /// In order.
    chosen: Vec<u32>,
    /// For each group, the last cell of a row and its end.
    groups: Vec<Vec<u8>>,
    active: ActiveSet,
    /// Of those present, in the frame before.
    previous: Vec<Option<Point>>,
    // Before the folder, since it still writes what it has buffered when it is dropped.
    out: BufWriter<Appender>,
    folder: Folder,
}

#[derive(Clone, Copy)]
struct Point {
    pelvis: Vec3,
    yaw: f32,
}

impl Dialect {
    pub const fn file_name(self) -> &'static str {
        ["crowd.csv", "crowd.txt"][self as usize]
    }
}

impl TrajectoryExport {
    /// Begins to export those of the `walkers`, in id order, whom a frame of the shot shows.
    pub fn create(
        target: Target,
        stage: Arc<Stage>,
        shot: Shot,
        walkers: &[Lifetime],
        dialect: Dialect,
    ) -> Result<Self> {
        let shown = walkers.iter().filter(|life| !shot.frames_within(life.frames).is_empty());
        let folder = Folder::prepare(target, &[], |_| false)?;
        let mut out = BufWriter::with_capacity(BUFFERED_BYTES, folder.appender(dialect.file_name()));
        // PedPy looks for words anywhere in these comments, so nothing of the user's goes in them.
        let heading = match dialect {
            Dialect::Csv => writeln!(out, "{}", CSV_COLUMNS.join(",")),
            Dialect::Pedpy => writeln!(out, "# Surefoot\n# framerate: {}\n# id frame x/m y/m z/m", shot.fps),
        };
        heading.map_err(|error| folder.failure(dialect.file_name(), &error))?;
        let cell = |name: &String| {
            let mut cell = csv::Writer::from_writer(Vec::new());
            cell.write_field(&*text_cell(name))?;
            cell.write_record(None::<&str>)?;
            cell.into_inner().map_err(csv::IntoInnerError::into_error)
        };
        let groups = stage.groups.iter().map(cell).collect::<io::Result<_>>();
        let groups = groups.map_err(|error| folder.failure(dialect.file_name(), &error))?;
        let chosen = shown.map(|life| life.id).collect();
        Ok(Self {
            stage,
            shot,
            dialect,
            chosen,
            groups,
            active: ActiveSet::default(),
            previous: Vec::new(),
            out,
            folder,
        })
    }

    fn write_rows(&mut self, frame: &Frame) -> io::Result<()> {
        let records: Vec<&Record> =
            frame.records.iter().filter(|record| self.chosen.binary_search(&record.id).is_ok()).collect();
        self.active.update(records.iter().map(|record| record.id));
        self.active.follow(&mut self.previous, |_| None);
        let point = |record: &&Record| Point { pelvis: record.pelvis(), yaw: record.motion().root.yaw };
        let points: Vec<Point> = records.par_iter().with_min_len(BLOCK).map(point).collect();
        for (index, share) in self.shot.frames_up_to(frame.index).zip(self.shot.shares_up_to(frame.index)) {
            // Any earlier in the interval, a newcomer had not yet come.
            let shows_newcomers = self.shot.frames_within([frame.index; 2]).contains(&index);
            let walkers = (&records, &points, &self.previous).into_par_iter().with_min_len(BLOCK);
            let rows = walkers.fold(Vec::new, |mut text, (record, &now, then)| {
                let point = then.map(|then| then.mix(now, share)).or(shows_newcomers.then_some(now));
                point.into_iter().for_each(|point| self.push_row(&mut text, record, index, point));
                text
            });
            rows.collect::<Vec<_>>().iter().try_for_each(|text| self.out.write_all(text))?;
        }
        self.previous.iter_mut().zip(points).for_each(|(previous, point)| *previous = Some(point));
        Ok(())
    }

    fn push_row(&self, text: &mut Vec<u8>, record: &Record, index: usize, Point { pelvis, yaw }: Point) {
        let delimiter = if self.dialect == Dialect::Csv { b',' } else { b' ' };
        text.extend(itoa::Buffer::new().format(record.id).bytes());
        text.push(delimiter);
        text.extend(itoa::Buffer::new().format(self.shot.start_frame + index as i64).bytes());
        let [x, y, z] = self.stage.exported(pelvis);
        let seconds = f64::from(self.shot.first) / f64::from(TICK_RATE) + index as f64 / self.shot.fps;
        // A quarter turn about X brings Y up to Z. Merely swapping the two would mirror the crowd.
        for number in [x, -z, y].into_iter().chain((self.dialect == Dialect::Csv).then_some(seconds)) {
            text.push(delimiter);
            push_decimal::<4>(text, number);
        }
        if self.dialect == Dialect::Pedpy {
            return text.push(b'\n');
        }
        text.push(delimiter);
        push_decimal::<2>(text, (yaw - std::f32::consts::FRAC_PI_2).wrapped().to_degrees().into());
        let group = &self.groups[self.stage.member(record.id).group];
        for part in [b",", record.action().name().as_bytes(), b",", group] {
            text.extend(part);
        }
    }
}

impl Export for TrajectoryExport {
    fn walkers(&self) -> usize {
        self.chosen.len()
    }

    fn push(&mut self, frame: &Frame) -> Result<()> {
        self.write_rows(frame).map_err(|error| self.folder.failure(self.dialect.file_name(), &error))
    }

    fn finish(mut self: Box<Self>) -> Result<usize> {
        self.out.flush().map_err(|error| self.folder.failure(self.dialect.file_name(), &error))?;
        if self.dialect == Dialect::Pedpy {
            self.folder.write(walkable::FILE, |out| walkable::write(&self.stage, out))?;
        }
        self.folder.commit()
    }
}

impl Point {
    fn mix(self, other: Self, share: f32) -> Self {
        Self {
            pelvis: self.pelvis.mix(other.pelvis, share),
            yaw: self.yaw + (other.yaw - self.yaw).wrapped() * share,
        }
    }
}

/// A user's name as a CSV cell that no spreadsheet takes for a formula.
pub fn text_cell(name: &str) -> Cow<'_, str> {
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}").into() } else { name.into() }
}
