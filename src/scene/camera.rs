//! The scene's camera: one viewpoint, or several that it passes through.

use std::path::PathBuf;

use super::places::REACH;
use super::table::{Origin, Quantity, Table, Value, seconds};
use crate::error::{Error, Result};
use crate::import::CameraKey;
use crate::math::{Real, Vec3};

const TIME: Quantity<f32> = Quantity { key: "time", meaning: "a number of seconds", range: 0.0..=86_400.0 };
const FIELD_OF_VIEW: Quantity<f32> =
    Quantity { key: "field_of_view", meaning: "a number of degrees", range: 2.0..=120.0 };
const FOCAL_LENGTH: Quantity<f32> =
    Quantity { key: "focal_length", meaning: "a number of millimetres", range: 4.0..=2000.0 };
const SENSOR: Quantity<f32> = Quantity { key: "sensor", range: 2.0..=200.0, ..FOCAL_LENGTH };
const ROLL: Quantity<f32> = Quantity { key: "roll", range: -3600.0..=3600.0, ..FIELD_OF_VIEW };
const BEGIN: Quantity<f32> = seconds("begin", -86_400.0, 86_400.0);
/// The millimetres of a sensor that is not given, across and down.
const FULL_FRAME: [f32; 2] = [36.0; 2];
/// Metres ahead of a file's camera at which shadows are sharpest.
const FOCUS: f32 = 10.0;
/// The least metres from the camera to what it looks at.
const NEAREST: f32 = 0.1;

/// One `[[camera]]`. Heights are over the ground at each point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewpoint {
    /// Seconds from frame 0.
    pub time: f32,
    pub position: Vec3,
    pub look_at: Vec3,
    /// From the top of the picture to the bottom, in degrees.
    pub field_of_view: f32,
    /// The sensor's width over its height, or else 0. A wider picture keeps the sensor's width, and not its height.
    pub gate: f32,
    /// Degrees by which the camera is turned clockwise about its view.
    pub roll: f32,
    /// Whether its heights are the world's own, and not over the ground.
    pub is_absolute: bool,
}

/// What `[camera]` or `[[camera]]` asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Shooting {
    /// In order of time, or none.
    Keys(Vec<Viewpoint>),
    /// The camera of a glTF file, whose time 0 is the second of the run that it is to `begin` at.
    File { file: PathBuf, name: Option<String>, begin: f32, origin: Origin },
}

impl Shooting {
    /// Each key takes what it does not say from the one before.
    pub(super) fn read(scene: &Table) -> Result<Self> {
        let tables = scene.tables("camera")?;
        if let [table] = &tables[..]
            && let Some(file) = table.text("file")?
        {
            table.allow(&["file", "name", BEGIN.key])?;
            let (name, begin) = (table.text("name")?, table.real(&BEGIN)?.unwrap_or(0.0));
            return Ok(Self::File { file: file.into(), name, begin, origin: table.origin });
        }
        let (mut all, mut lens) = (Vec::new(), Lens { focal_length: None, sensor: FULL_FRAME });
        for table in tables {
            all.push(Viewpoint::read(&table, all.last(), &mut lens)?);
        }
        Ok(Self::Keys(all))
    }
}

/// In millimetres.
struct Lens {
    focal_length: Option<f32>,
    sensor: [f32; 2],
}

impl Lens {
    /// Takes what a `table` says. Returns the field of view and the gate, if it has a focal length.
    fn read(&mut self, table: &Table) -> Result<Option<[f32; 2]>> {
        table.keep_apart(FOCAL_LENGTH.key, FIELD_OF_VIEW.key, "each follows from the other")?;
        let kept = self.focal_length.filter(|_| table.get(FIELD_OF_VIEW.key).is_none());
        self.focal_length = table.real(&FOCAL_LENGTH)?.or(kept);
        if let Some(sensor) = table.get(SENSOR.key) {
            let [across, down] = sensor.as_pair().unwrap_or([sensor; 2]);
            self.sensor = [across.real(&SENSOR)?, down.real(&SENSOR)?];
            if self.focal_length.is_none() {
                table.need(FOCAL_LENGTH.key, "35")?;
            }
        }
        let [across, down] = self.sensor;
        Ok(self
            .focal_length
            .map(|length| [2.0 * libm::atanf(0.5 * down / length).to_degrees(), across / down]))
    }
}

impl Viewpoint {
    /// Of the `keys` of a file's camera, which begin at a second of the run and are moved by an `offset`.
    pub(super) fn filmed(keys: &[CameraKey], begin: f32, offset: Vec3) -> Vec<Self> {
        let mut roll = 0.0_f32;
        let viewpoint = |&CameraKey { time, eye, field_of_view, aspect }: &CameraKey| {
            let (ahead, up) = (eye.rotation * -Vec3::Z, eye.rotation * Vec3::Y);
            // Straight down has no up, and is drawn with -Z at the top.
            let right =
                if ahead.flat().length() < 1e-3 { Vec3::X } else { ahead.cross(Vec3::Y).normalized() };
            roll += (up.dot(right).angle_with(up.dot(right.cross(ahead))) - roll).wrapped();
            Self {
                time: begin + time,
                position: eye.position + offset,
                look_at: eye.position + offset + ahead * FOCUS,
                field_of_view: field_of_view.to_degrees(),
                gate: aspect.unwrap_or(0.0),
                roll: roll.to_degrees(),
                is_absolute: true,
            }
        };
        let mut all: Vec<Self> = keys.iter().map(viewpoint).collect();
        all.dedup_by_key(|viewpoint| viewpoint.time);
        all
    }

    fn read(table: &Table, before: Option<&Self>, lens: &mut Lens) -> Result<Self> {
        table.allow(&[
            TIME.key,
            "position",
            "look_at",
            FIELD_OF_VIEW.key,
            FOCAL_LENGTH.key,
            SENSOR.key,
            ROLL.key,
        ])?;
        let angle = table.real(&FIELD_OF_VIEW)?.or(before.map(|it| it.field_of_view)).unwrap_or(35.0);
        let [field_of_view, gate] = lens.read(table)?.unwrap_or([angle, 0.0]);
        let place = |key: &str, example: &str, kept: Option<Vec3>| match kept {
            Some(kept) if table.get(key).is_none() => Ok(kept),
            _ => point(table.need(key, example)?),
        };
        let viewpoint = Self {
            time: table.real(&TIME)?.unwrap_or(0.0),
            position: place("position", "[0, 4, 15]", before.map(|before| before.position))?,
            look_at: place("look_at", "[0, 1, 0]", before.map(|before| before.look_at))?,
            field_of_view,
            gate,
            roll: table.real(&ROLL)?.or(before.map(|it| it.roll)).unwrap_or(0.0),
            is_absolute: false,
        };
        if let Some(before) = before.filter(|before| before.time >= viewpoint.time) {
            let error = Error::new("this camera is no later than the one before");
            return Err(table.blame(error.mend(format!("give it a `time` of more than {}", before.time))));
        }
        if (viewpoint.position - viewpoint.look_at).length() < NEAREST {
            let error = Error::new("the camera looks at its own position");
            return Err(
                table.blame(error.mend(format!("put `look_at` at least {NEAREST} m from `position`")))
            );
        }
        Ok(viewpoint)
    }
}

fn point(value: Value) -> Result<Vec3> {
    let metres = |part: &Value| part.as_number().map(|x| x as f32).filter(|x| (-REACH..=REACH).contains(x));
    let parts = value.as_list().and_then(|list| list.iter().map(metres).collect::<Option<Vec<_>>>());
    let point = parts.and_then(|parts| parts.try_into().ok()).map(Vec3::from_array);
    point
        .ok_or_else(|| value.refuse(&format!("given as `[x, height, z]` in metres from -{REACH} to {REACH}")))
}

#[cfg(test)]
mod tests {
    use crate::scene::Scene;

    const FIRST: &str = "[[camera]]\nposition = [0, 2, 9]\nlook_at = [0, 1, 0]\nfield_of_view = 20\n";

    #[test]
    fn a_viewpoint_keeps_what_it_does_not_say() {
        let camera = Scene::parse(&format!("{FIRST}[[camera]]\ntime = 4\nposition = [5, 2, 9]"))
            .unwrap()
            .viewpoints()
            .unwrap();
        assert_eq!((camera[1].time, camera[1].position.x), (4.0, 5.0));
        assert_eq!((camera[1].look_at, camera[1].field_of_view), (camera[0].look_at, 20.0));
    }

    #[test]
    fn a_mistake_in_a_camera_is_named_with_its_line_and_mend() {
        for (text, expected) in [
            ("[camera]\nposition = [0, 2, 9]".into(), "line 1: `look_at` is missing"),
            ("[camera]\nposition = [0, 9]".into(), "line 2: `position` must be given as `[x, height, z]`"),
            ("[camera]\nposition = [0, nan, 9]".into(), "not [0, nan, 9]"),
            ("[camera]\nlookat = [0, 1, 0]".into(), "did you mean `look_at`?"),
            (format!("{FIRST}[[camera]]\nfield_of_view = 30"), "line 5: this camera is no later"),
            (format!("{FIRST}[[camera]]\ntime = 1\nlook_at = [0, 2, 9]"), "looks at its own position"),
            (FIRST.replace("20", "180"), "line 4: `field_of_view` must be a number of degrees from 2 to 120"),
        ] {
            let error = Scene::parse(&text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
