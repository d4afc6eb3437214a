//! FBX's takes, with their layers, pivots and Euler curves baked to plain keys.

use serde_json::json;
use ufbx::{AnimStack, BakeOpts, Scene, evaluate_baked_quat, evaluate_baked_vec3};

use super::document::{Document, vector};
use super::memory::{capped, refusal};
use crate::error::Result;

/// Keys a second, for curves that were set by hand. Those that are samples keep their own.
const RATE: f64 = 60.0;
/// Seconds. Keys that are closer are one.
const INSTANT: f64 = 1e-4;

pub fn add(document: &mut Document, scene: &Scene, take: &AnimStack) -> Result<()> {
    let options = BakeOpts {
        resample_rate: RATE,
        max_keyframe_segments: 1024,
        temp_allocator: capped(),
        result_allocator: capped(),
        ..BakeOpts::default()
    };
    let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(refusal)?;
    // Takes are often spans of one long curve.
    let span = [take.time_begin.max(baked.key_time_min), take.time_end.min(baked.key_time_max)];
    let [begin, end] = if span[0] < span[1] { span } else { [baked.key_time_min, baked.key_time_max] };
    let times = |is_constant: bool, keys: &mut dyn Iterator<Item = f64>| -> Vec<f64> {
        let within = keys.filter(|time| (begin + INSTANT..end - INSTANT).contains(time));
        if is_constant { vec![begin] } else { [begin].into_iter().chain(within).chain([end]).collect() }
    };
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for node in &baked.nodes {
        let mut channel = |document: &mut Document, path: &str, times: &[f64], output: usize| {
            channels.push(
                json!({ "sampler": samplers.len(), "target": { "node": node.typed_id, "path": path } }),
            );
            let input = document.floats(times.iter().map(|&time| [time]));
            input.map(|input| samplers.push(json!({ "input": input, "output": output })))
        };
        for (path, is_constant, keys) in [
            ("translation", node.constant_translation, &node.translation_keys),
            ("scale", node.constant_scale, &node.scale_keys),
        ] {
            let times = times(is_constant, &mut keys.iter().map(|key| key.time));
            let output =
                document.floats(times.iter().map(|&time| vector(evaluate_baked_vec3(keys, time))))?;
            channel(document, path, &times, output)?;
        }
        let times = times(node.constant_rotation, &mut node.rotation_keys.iter().map(|key| key.time));
        let turns = times.iter().map(|&time| evaluate_baked_quat(&node.rotation_keys, time));
        let output = document.floats(turns.map(|turn| [turn.x, turn.y, turn.z, turn.w]))?;
        channel(document, "rotation", &times, output)?;
    }
    if !channels.is_empty() {
        document.add(
            "animations",
            json!({ "name": &*take.element.name, "channels": channels, "samplers": samplers }),
        );
    }
    Ok(())
}
