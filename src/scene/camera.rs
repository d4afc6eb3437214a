//! The scene's camera: one viewpoint, or several that it passes through.

use super::places::REACH;
use super::table::{Quantity, Table, Value};
use crate::error::{Error, Result};
use crate::math::Vec3;

const TIME: Quantity<f32> = Quantity { key: "time", meaning: "a number of seconds", range: 0.0..=86_400.0 };
const FIELD_OF_VIEW: Quantity<f32> =
    Quantity { key: "field_of_view", meaning: "a number of degrees", range: 2.0..=120.0 };
/// The least metres from the camera to what it looks at.
const NEAREST: f32 = 0.1;

/// One `[[camera]]`. Heights are over the ground at each point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// Seconds from frame 0.
    pub time: f32,
    pub position: Vec3,
    pub look_at: Vec3,
    /// From the top of the picture to the bottom, in degrees.
    pub field_of_view: f32,
}

impl Viewpoint {
    /// In order of time. Each takes what it does not say from the one before.
    pub(super) fn read_all(scene: &Table) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for table in scene.tables("camera")? {
            all.push(Self::read(&table, all.last())?);
        }
        Ok(all)
    }

    fn read(table: &Table, before: Option<&Self>) -> Result<Self> {
        table.allow(&[TIME.key, "position", "look_at", FIELD_OF_VIEW.key])?;
        let place = |key: &str, example: &str, kept: Option<Vec3>| match kept {
            Some(kept) if table.get(key).is_none() => Ok(kept),
            _ => point(table.need(key, example)?),
        };
        let viewpoint = Self {
            time: table.real(&TIME)?.unwrap_or(0.0),
            position: place("position", "[0, 4, 15]", before.map(|before| before.position))?,
            look_at: place("look_at", "[0, 1, 0]", before.map(|before| before.look_at))?,
            field_of_view: table.real(&FIELD_OF_VIEW)?.or(before.map(|it| it.field_of_view)).unwrap_or(35.0),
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
        let camera =
            Scene::parse(&format!("{FIRST}[[camera]]\ntime = 4\nposition = [5, 2, 9]")).unwrap().camera;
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
