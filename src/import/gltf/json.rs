//! A model's JSON, including the valid forms that the `gltf` crate's types do not take.

use gltf::json::Root;
use gltf::json::buffer::View;
use serde::Deserialize;
use serde_json::{Value, json};

use super::precise::Precise;
use crate::error::{Error, Result};

#[derive(Deserialize)]
struct Transforms {
    #[serde(default)]
    nodes: Vec<Precise>,
}

/// Also gives each node's transform in full.
pub fn parse(text: &[u8]) -> Result<(Root, Vec<Precise>)> {
    let invalid = |error: serde_json::Error| {
        let refusal = Error::new(format!("this is not valid glTF: {error}")).mend("export it as glTF 2.0");
        if error.line() > 0 { refusal.at_line(error.line()) } else { refusal }
    };
    // Only the text has line numbers, so it is read as it is wherever that can be done.
    let root = Root::from_slice(text).or_else(|error| {
        let written: Value = serde_json::from_slice(text)?;
        let plain = plainer(written.clone());
        if plain == written { Err(error) } else { serde_json::from_value(plain) }
    });
    let root = root.map_err(invalid)?;
    Ok((root, serde_json::from_slice::<Transforms>(text).map_err(invalid)?.nodes))
}

/// None if a `view` does not fit its buffer.
pub fn bytes_of<'a>(view: &View, buffers: &'a [Vec<u8>]) -> Option<&'a [u8]> {
    let [offset, length] =
        [view.byte_offset.unwrap_or_default(), view.byte_length].map(|size| usize::try_from(size.0).ok());
    buffers.get(view.buffer.value())?.get(offset?..)?.get(..length?)
}

fn plainer(mut root: Value) -> Value {
    tidy(&mut root);
    for scene in items(&mut root, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for animation in items(&mut root, "animations") {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain_mut(|channel| channel.get_mut("target").and_then(aim_at_node).is_some());
        }
    }
    root
}

fn items<'a>(root: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    root.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// `extras` may be of any type, and a whole number may be written `3.0`.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.shift_remove("extras");
            members.values_mut().for_each(tidy);
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        _ => {
            let is_whole =
                |number: &f64| number.is_sign_positive() && *number < 1e15 && number.fract() == 0.0;
            if let Some(whole) = value.as_f64().filter(is_whole) {
                *value = (whole as u64).into();
            }
        }
    }
}

/// A channel need not name a node: it may point at one, or at something else, such as a colour.
fn aim_at_node(target: &mut Value) -> Option<()> {
    if target.get("node").is_none() {
        let pointer = target.pointer("/extensions/KHR_animation_pointer/pointer")?.as_str()?;
        let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
        *target = json!({ "node": node.parse::<u32>().ok()?, "path": path });
    }
    Some(())
}
