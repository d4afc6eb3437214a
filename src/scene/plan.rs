//! A floor plan as WKT: the ground that can be walked, seen from above with y up the page.

use std::str::FromStr;

use wkt::Wkt;
use wkt::types::{Coord, LineString};

use crate::error::{Error, Result};
use crate::math::Vec2;
use crate::world::Region;

/// Of all its rings together.
const MOST_CORNERS: usize = 50_000;

/// Polygons, every one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub outlines: Vec<Region>,
    pub holes: Vec<Region>,
}

impl Plan {
    /// No corner may be further than `reach` from the origin along either axis.
    pub fn parse(text: &str, reach: f32) -> Result<Self> {
        let other_shape = || Error::new("a plan is one POLYGON or MULTIPOLYGON, and is not empty");
        // The parser would follow collections to any depth, and would stop unheard after the first of two shapes.
        let capitals = text.to_ascii_uppercase();
        if capitals.contains("COLLECTION") || capitals.matches("POLYGON").count() != 1 {
            return Err(other_shape());
        }
        let polygons = match Wkt::<f64>::from_str(text)
            .map_err(|cause| Error::new(format!("this is not valid WKT: {cause}")))?
        {
            Wkt::Polygon(polygon) => vec![polygon],
            Wkt::MultiPolygon(polygons) => polygons.into_inner().0,
            _ => Vec::new(),
        };
        if polygons.iter().flat_map(|polygon| polygon.rings()).map(|ring| ring.coords().len()).sum::<usize>()
            > MOST_CORNERS
        {
            return Err(Error::new(format!("a plan has at most {MOST_CORNERS} corners")));
        }
        let corner = |&Coord { x, y, .. }: &Coord| {
            let error = || {
                Error::new(format!("the corner ({x} {y}) is over {reach} m from the origin"))
                    .mend("give the plan in metres, about the origin")
            };
            [x, y]
                .iter()
                .all(|part| part.abs() <= reach.into())
                .then(|| Vec2::new(x as f32, 0.0 - y as f32))
                .ok_or_else(error)
        };
        let region =
            |ring: &LineString| Region::polygon(ring.coords().iter().map(corner).collect::<Result<_>>()?);
        let mut plan = Self::default();
        for (outline, holes) in polygons.iter().filter_map(|polygon| polygon.rings().split_first()) {
            plan.outlines.push(region(outline)?);
            plan.holes.extend(holes.iter().map(region).collect::<Result<Vec<_>>>()?);
        }
        if plan.outlines.is_empty() { Err(other_shape()) } else { Ok(plan) }
    }
}
