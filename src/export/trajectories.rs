//! The path of each pelvis, as one table for PedPy or for a spreadsheet.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use super::folder::{Appender, Folder, Target};
use super::shot::Shot;
use super::sink::Export;
use super::walkable;
use crate::error::Result;
use crate::frame::{ActiveSet, Frame, Record};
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
    active: ActiveSet,
    /// Of those present, in the frame before.
    previous: Vec<Option<Point>>,
    // Before the folder, since it still writes what it has buffered when it is dropped.
    out: csv::Writer<BufWriter<Appender>>,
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
        let mut file = BufWriter::with_capacity(BUFFERED_BYTES, folder.appender(dialect.file_name()));
        // PedPy looks for words anywhere in these comments, so nothing of the user's goes in them.
        let heading = match dialect {
            Dialect::Csv => writeln!(file, "{}", CSV_COLUMNS.join(",")),
            Dialect::Pedpy => writeln!(file, "# Surefoot\n# framerate: {}\n# id frame x/m y/m z/m", shot.fps),
        };
        heading.map_err(|error| folder.failure(dialect.file_name(), &error))?;
        let delimiter = if dialect == Dialect::Csv { b',' } else { b' ' };
        let out = csv::WriterBuilder::new().delimiter(delimiter).from_writer(file);
        let chosen = shown.map(|life| life.id).collect();
        Ok(Self {
            stage,
            shot,
            dialect,
            chosen,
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
        let points: Vec<Point> = records
            .iter()
            .map(|record| Point { pelvis: record.pelvis(), yaw: record.motion().root.yaw })
            .collect();
        for (index, share) in self.shot.frames_up_to(frame.index).zip(self.shot.shares_up_to(frame.index)) {
            for (walker, (record, &now)) in records.iter().zip(&points).enumerate() {
                match self.previous[walker] {
                    Some(then) => self.write_row(record, index, then.mix(now, share))?,
                    // Any earlier in the interval, a newcomer had not yet come.
                    None if self.shot.frames_within([frame.index; 2]).contains(&index) => {
                        self.write_row(record, index, now)?;
                    }
                    None => {}
                }
            }
        }
        self.previous.iter_mut().zip(points).for_each(|(previous, point)| *previous = Some(point));
        Ok(())
    }

    fn write_row(&mut self, record: &Record, index: usize, Point { pelvis, yaw }: Point) -> csv::Result<()> {
        self.out.write_field(record.id.to_string())?;
        self.out.write_field((self.shot.start_frame + index as i64).to_string())?;
        let [x, y, z] = self.stage.exported(pelvis);
        // A quarter turn about X brings Y up to Z. Merely swapping the two would mirror the crowd.
        for metres in [x, 0.0 - z, y] {
            self.out.write_field(format!("{metres:.4}"))?;
        }
        if self.dialect == Dialect::Csv {
            let seconds = f64::from(self.shot.first) / f64::from(TICK_RATE) + index as f64 / self.shot.fps;
            let heading = (yaw - std::f32::consts::FRAC_PI_2).wrapped().to_degrees();
            self.out.write_field(format!("{seconds:.4}"))?;
            self.out.write_field(format!("{heading:.2}"))?;
            self.out.write_field(record.motion().action.name())?;
            self.out.write_field(&*text_cell(self.stage.group(self.stage.member(record.id))))?;
        }
        self.out.write_record(None::<&str>)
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
