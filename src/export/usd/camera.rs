//! The camera.

use std::io::{self, Write};

use super::text::tuple;
use crate::export::spool::Spool;
use crate::export::viewing::{View, views};

/// A full frame's 36 mm, in USD's tenths of the stage's unit.
const APERTURE: f32 = 0.36;

pub fn write(Spool { stage, shot, picture, .. }: &Spool, out: &mut dyn Write) -> io::Result<()> {
    let (views, height) = (views(stage, shot, picture.size), APERTURE / picture.size.aspect());
    writeln!(out, "    def Camera \"camera\"\n    {{\n        float2 clippingRange = (0.05,10000)")?;
    writeln!(
        out,
        "        float horizontalAperture = {APERTURE}\n        float verticalAperture = {height}"
    )?;
    writeln!(out, "        uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:orient\"]")?;
    let mut property = |name: &str, value: &dyn Fn(&View) -> String| {
        writeln!(out, "        {name} = {}", value(&views[0]))?;
        if views.iter().any(|view| value(view) != value(&views[0])) {
            writeln!(out, "        {name}.timeSamples = {{")?;
            (shot.start_frame..)
                .zip(&views)
                .try_for_each(|(frame, view)| writeln!(out, "{frame}:{},", value(view)))?;
            writeln!(out, "        }}")?;
        }
        io::Result::Ok(())
    };
    property("double3 xformOp:translate", &|view| tuple(view.position.to_array()).to_string())?;
    property("quatf xformOp:orient", &|View { rotation: own, .. }| {
        format!("({},{},{},{})", own.w, own.x, own.y, own.z)
    })?;
    property("float focalLength", &|view| (0.5 * height / (0.5 * view.field_of_view).tan()).to_string())?;
    writeln!(out, "    }}")
}
