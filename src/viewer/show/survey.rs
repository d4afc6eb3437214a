//! The measure of the feet, kept up to date while the crowd walks.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::master::Master;
use crate::anim::feet::FeetMode;
use crate::frame::Frame;
use crate::measure::{Figures, Footprint, Glitch, Meter, Report};
use crate::viewer::backstage;
use crate::viewer::backstage::locked;

/// Of a larger crowd every so-manyth walker is measured, or measuring would cost more than walking.
const MOST_MEASURED: usize = 2_000;
const MOST_FOOTPRINTS: usize = 500_000;
const GLITCHES_OF_A_KIND: usize = 8;
const REFRESH: Duration = Duration::from_millis(500);

/// Where each bar of the slide histogram begins, in millimetres.
pub const SLIDE_BINS: [f32; 10] = [0.0, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0];
/// The figures that the window shows, by their names in `stats`.
pub const FIGURES: [&str; 7] = [
    "steps",
    "slide_median_mm",
    "slide_p95_mm",
    "slide_max_mm",
    "knee_step_max_deg",
    "hip_drop_max_mm",
    "mean_speed_m_s",
];

/// One value for each of [`FIGURES`], where there was something to measure.
#[derive(Clone, Copy, Default)]
pub struct Row([Option<f64>; FIGURES.len()]);

impl Row {
    fn of(figures: Figures) -> Self {
        Self(FIGURES.map(|name| figures.get(name)))
    }

    pub fn get(&self, figure: &str) -> Option<f64> {
        self.0[FIGURES.iter().position(|name| *name == figure)?]
    }
}

#[derive(Default)]
pub struct Findings {
    /// How many have been measured, from the first.
    pub frames: u32,
    /// One walker in this many is measured.
    pub stride: u32,
    pub crowd: Row,
    /// In id order.
    pub walkers: Vec<(u32, Row)>,
    /// The stances in each of [`SLIDE_BINS`].
    pub slides: [u32; SLIDE_BINS.len()],
    pub glitches: Vec<Glitch>,
}

#[derive(Default)]
pub struct Survey {
    findings: Mutex<Arc<Findings>>,
    /// Each with the frame in which it was found, which is a little after its last.
    footprints: Mutex<VecDeque<(u32, Footprint)>>,
}

impl Survey {
    pub fn findings(&self) -> Arc<Findings> {
        locked(&self.findings).clone()
    }

    /// Those of the stances that ended from frame `first` to `last`.
    pub fn footprints(&self, [first, last]: [u32; 2]) -> Vec<Footprint> {
        const LATENESS: u32 = 60;
        let all = locked(&self.footprints);
        let [start, end] =
            [first, last + LATENESS].map(|frame| all.partition_point(|(found, _)| *found < frame));
        all.range(start..end)
            .map(|(_, print)| *print)
            .filter(|print| (first..=last).contains(&print.last))
            .collect()
    }
}

/// Feeds a [`Survey`] for as long as anyone holds that.
pub struct Surveyor {
    master: Master,
    survey: Weak<Survey>,
    ui: egui::Context,
    /// None after the last frame.
    meter: Option<Meter>,
    frames: u32,
    stride: u32,
    published: Instant,
}

impl Surveyor {
    pub fn new(master: &Master, survey: &Arc<Survey>, ui: &egui::Context) -> Self {
        Self {
            master: master.clone(),
            survey: Arc::downgrade(survey),
            ui: ui.clone(),
            meter: Some(Meter::new(master.stage.clone())),
            frames: 0,
            stride: master.stage.cast.len().div_ceil(MOST_MEASURED).max(1) as u32,
            published: Instant::now(),
        }
    }

    /// Sets off through a recorded run on a thread of its own. Otherwise it is returned, to be given frames as
    /// they are played: a live crowd would have to be simulated twice, and a large run be held twice.
    pub fn start(mut self, feet: FeetMode) -> Option<Self> {
        if !self.master.is_recorded() || self.stride > 1 {
            return Some(self);
        }
        thread::spawn(move || {
            // Whatever goes wrong here is reported when the playhead gets there.
            let Ok(mut run) = backstage::work(|| self.master.source(feet)) else { return };
            while self.survey.strong_count() > 0
                && let Ok(Some(frame)) = backstage::work(|| run.next_frame())
            {
                self.observe(frame);
            }
            self.publish();
        });
        None
    }

    /// Ignores any frame but the next that it has not seen.
    pub fn observe(&mut self, frame: &Frame) {
        let (Some(meter), Some(survey)) = (&mut self.meter, self.survey.upgrade()) else { return };
        if frame.index != self.frames {
            return;
        }
        let records = frame.records.iter().filter(|record| record.id % self.stride == 0).copied().collect();
        backstage::work(|| meter.observe(&Frame { index: frame.index, records }));
        let mut footprints = locked(&survey.footprints);
        footprints.extend(meter.take_footprints().map(|print| (frame.index, print)));
        let excess = footprints.len().saturating_sub(MOST_FOOTPRINTS);
        footprints.drain(..excess);
        drop(footprints);
        self.frames += 1;
        if let Some(meter) = self.meter.take_if(|_| Some(self.frames) == self.master.frame_count) {
            self.tell(&backstage::work(|| meter.finish()));
        } else if self.published.elapsed() > REFRESH {
            self.publish();
        }
    }

    pub fn publish(&mut self) {
        if let Some(report) = self.meter.as_mut().map(Meter::so_far) {
            self.tell(&report);
        }
    }

    fn tell(&mut self, report: &Report) {
        let mut findings = Findings {
            frames: self.frames,
            stride: self.stride,
            crowd: Row::of(report.crowd()),
            walkers: report.walkers().map(|(id, figures)| (id, Row::of(figures))).collect(),
            slides: Default::default(),
            glitches: report.glitches(GLITCHES_OF_A_KIND),
        };
        for (metres, stances) in report.slides() {
            findings.slides[SLIDE_BINS[1..].partition_point(|&start| start <= 1000.0 * metres)] += stances;
        }
        if let Some(survey) = self.survey.upgrade() {
            *locked(&survey.findings) = findings.into();
        }
        self.published = Instant::now();
        self.ui.request_repaint();
    }
}
