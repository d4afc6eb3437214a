//! A crowd, with its frames as arrays.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use surefoot::internal::bake::source::Store;
use surefoot::{Export, Options, Transform};

use crate::planting::Bones;
use crate::signals::{apart, by_frames};
use crate::{Error, raised};

/// Numbers in a [`Transform`].
pub const WIDTH: usize = 7;

#[pyclass(module = "surefoot._native")]
pub struct Crowd(surefoot::Crowd);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct GivenOptions {
    seed: Option<u64>,
    agents: Option<u32>,
    seconds: Option<f32>,
    clips: Option<String>,
    characters: Vec<String>,
    brain: Option<String>,
    feet: Option<String>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct GivenExport {
    format: String,
    frames: Option<[u32; 2]>,
    fps: f64,
    start_frame: Option<i32>,
    handles: u32,
    only: Option<Vec<u32>>,
    visible: bool,
    size: [u32; 2],
    level: String,
    force: bool,
}

/// Its index, its ids and its poses.
type Frame<'py> = (u32, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray3<f32>>);

#[pymethods]
impl Crowd {
    /// From a `path`, or else from the `text` of a scene.
    #[new]
    fn new(py: Python, path: Option<PathBuf>, text: String, given: GivenOptions) -> PyResult<Self> {
        let mut options = Options::default();
        (options.seed, options.agents, options.seconds) = (given.seed, given.agents, given.seconds);
        (options.clips, options.characters, options.brain, options.feet) =
            (given.clips, given.characters, given.brain, given.feet);
        let open = move || match path {
            Some(path) => surefoot::Crowd::open_with(path, &options),
            None => surefoot::Crowd::from_toml_with(&text, &options),
        };
        apart(py, open).map(Self)
    }

    fn next_frame<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Frame<'py>>> {
        let sets = &self.0.internals().0.sets;
        let most = sets.iter().map(|set| set.rig.skeleton.joints.len()).max().unwrap_or(0);
        let read = |frame: surefoot::Frame| {
            let (ids, mut poses) =
                (frame.walkers().map(|walker| walker.id()).collect::<Vec<_>>(), Vec::new());
            frame.pose_all(&mut poses);
            (
                frame.index(),
                if poses.len() < most * ids.len() { padded(frame, &poses, most) } else { poses },
                ids,
            )
        };
        let Some((index, poses, ids)) =
            py.detach(|| self.0.next_frame().map(|frame| frame.map(read))).map_err(raised)?
        else {
            return Ok(None);
        };
        let poses = bytemuck::cast_vec::<_, f32>(poses).into_pyarray(py).reshape([ids.len(), most, WIDTH])?;
        Ok(Some((index, ids.into_pyarray(py), poses)))
    }

    fn frame_count(&self) -> u32 {
        self.0.frame_count()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    /// Each walker's group, party and height.
    fn cast(&self) -> Vec<(&str, u32, f32)> {
        let stage = self.0.internals().0;
        stage.cast.iter().map(|member| (stage.group(member), member.party, member.height)).collect()
    }

    /// Each joint's name, parent and offset.
    fn skeleton(&self, id: usize) -> PyResult<Bones> {
        let stage = self.0.internals().0;
        let member = stage.cast.get(id).ok_or_else(|| Error::new_err(format!("there is no walker {id}")))?;
        let joints = stage.set(member).rig.skeleton.joints.iter();
        Ok(joints.map(|own| (own.name.clone(), own.parent, (own.offset * member.scale).to_array())).collect())
    }

    /// Those that it read, but for the captures that any machine can download.
    fn files(&self) -> Vec<PathBuf> {
        let cache = Store::from_environment().cache;
        let is_own = |path: &PathBuf| cache.as_ref().is_none_or(|cache| !path.starts_with(cache));
        self.0.internals().1.paths().into_iter().filter(is_own).collect()
    }

    fn seek(&mut self, py: Python, frame: u32) -> PyResult<()> {
        by_frames(py, &mut self.0, |crowd| crowd.seek(frame))
    }

    fn record(&mut self, py: Python, path: PathBuf) -> PyResult<String> {
        by_frames(py, &mut self.0, |crowd| crowd.record(path))
    }

    fn stats(&mut self, py: Python) -> PyResult<String> {
        by_frames(py, &mut self.0, |crowd| crowd.stats())
    }

    fn export(&mut self, py: Python, folder: PathBuf, given: GivenExport) -> PyResult<usize> {
        let mut export = Export::new(given.format);
        (export.frames, export.fps) = (given.frames.map(|[first, last]| first..=last), given.fps);
        (export.start_frame, export.handles, export.only) = (given.start_frame, given.handles, given.only);
        (export.visible, export.size, export.force) = (given.visible, given.size, given.force);
        export.level = given.level;
        by_frames(py, &mut self.0, |crowd| crowd.export(&export, folder))
    }

    fn add_walker(&mut self, group: &str, at: [f32; 3]) -> PyResult<u32> {
        self.0.add_walker(group, at).map_err(raised)
    }

    fn remove_walker(&mut self, id: u32) -> PyResult<()> {
        self.0.remove_walker(id).map_err(raised)
    }

    fn send(&mut self, py: Python, id: u32, to: [f32; 3]) -> PyResult<()> {
        py.detach(|| self.0.send(id, to)).map_err(raised)
    }

    fn raise_event(&mut self, name: &str, at: Option<[f32; 3]>) -> PyResult<()> {
        self.0.raise_event(name, at).map_err(raised)
    }

    fn move_body(&mut self, body: u32, ends: [[f32; 3]; 2], radius: f32) -> PyResult<()> {
        self.0.move_body(body, ends, radius).map_err(raised)
    }

    fn remove_body(&mut self, body: u32) -> PyResult<()> {
        self.0.remove_body(body).map_err(raised)
    }

    fn cut(&mut self) -> PyResult<()> {
        self.0.cut().map_err(raised)
    }
}

/// With the `most` joints for each walker, of which those that it lacks are not numbers.
fn padded(frame: surefoot::Frame, mut poses: &[Transform], most: usize) -> Vec<Transform> {
    let (mut all, none) = (Vec::new(), Transform { position: [f32::NAN; 3], rotation: [f32::NAN; 4] });
    for count in frame.walkers().map(|walker| walker.joint_count()) {
        all.extend(&poses[..count]);
        all.resize(all.len() + most - count, none);
        poses = &poses[count..];
    }
    all
}
