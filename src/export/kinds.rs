//! What an earlier export's files look like, so that no other file of the same name is taken for one.

use crate::files::Kind;

const CAST: Kind = Kind::text("the cast of an export", |head| {
    head.starts_with('{') && ["\"scene\"", "\"seed\"", "\"clips\""].iter().all(|key| head.contains(key))
});
const TERRAIN: Kind = Kind::text("the ground of an export", |head| {
    head.strip_prefix("# Metres, Y up. ").is_some_and(|rest| {
        ["Heights are bilinear", "The faces of the set"].iter().any(|own| rest.starts_with(own))
    })
});
const GLB: Kind = Kind::binary("a GLB of an export", |head| {
    head.starts_with(b"glTF") && String::from_utf8_lossy(head).contains("\"generator\":\"Surefoot ")
});
/// The root layer, or one under it.
const USD: Kind = Kind::text("a layer of an export", |head| {
    let firsts =
        ["defaultPrim = \"Crowd\"\n    subLayers = [@./crowd.", "upAxis = \"Y\"\n    metersPerUnit = 1\n"];
    head.strip_prefix("#usda 1.0\n(\n    ").is_some_and(|rest| firsts.iter().any(|own| rest.starts_with(own)))
});
const CSV: Kind = Kind::text("the table of an export", |head| head.starts_with("id,frame,x,y,z,"));
const PEDPY: Kind = Kind::text("the table of an export", |head| head.starts_with("# Surefoot\n"));
/// WKT has no comments, so ours is known by its line ends.
const WALKABLE: Kind = Kind::text("the walkable area of an export", |head| {
    head.trim_start_matches("MULTI").starts_with("POLYGON (\n(")
});
const UNKNOWN: Kind = Kind::binary("a file of an export", |_| false);

/// Of the file that an export writes under this `name`.
pub fn kind_of(name: &str) -> Kind {
    match name.rsplit('.').next().unwrap_or_default() {
        "bvh" => Kind::BVH,
        "json" => CAST,
        "obj" => TERRAIN,
        "glb" => GLB,
        "usda" => USD,
        "png" => Kind::PNG,
        "jpeg" => Kind::JPEG,
        "csv" => CSV,
        "txt" => PEDPY,
        "wkt" => WALKABLE,
        _ => UNKNOWN,
    }
}
