// What every surface shares: the view, the sun, its shadows and the haze. Colours are linear.

struct View {
    // Of the pass being drawn: the camera's, or a shadow map's.
    world_to_clip: mat4x4f,
    clip_to_ray: mat4x4f,
    // The sun's near map, its far one, and the one from below.
    world_to_shadow: array<mat4x4f, 3>,
    eye: vec3f,
    // Metres at which the haze is about two thirds thick.
    haze_distance: f32,
    to_sun: vec3f,
    // From the ground's mean height to its crests, in metres.
    relief: f32,
    shadow_texel_metres: vec3f,
    mean_height: f32,
    field_half_size: vec2f,
    field_centre: vec2f,
    // The middle of the followed walker, and 1 if there is one.
    subject: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

const SUN = vec3f(1.02, 0.90, 0.72);
const SKY_LIGHT = vec3f(0.40, 0.47, 0.60);
const GROUND_LIGHT = vec3f(0.34, 0.29, 0.24);
const HORIZON = vec3f(0.78, 0.82, 0.86);
const ZENITH = vec3f(0.22, 0.42, 0.78);

// A shadow map's texture coordinates and depth at a point, lifted off its surface by `lift` texels.
fn in_shadow_map(map: i32, position: vec3f, lift: vec3f) -> vec3f {
    let clip = view.world_to_shadow[map] * vec4f(position + lift * view.shadow_texel_metres[map], 1.0);
    return vec3f(clip.xy * vec2f(0.5, -0.5) + 0.5, clip.z);
}

// 1 well inside a shadow map, falling to 0 at its edge.
fn coverage(at: vec3f) -> f32 {
    let off_centre = abs(at.xy - 0.5);
    return saturate((0.495 - max(off_centre.x, off_centre.y)) * 25.0);
}

// A tent filter four texels wide, from four bilinear comparisons.
fn filtered(map: i32, at: vec3f) -> f32 {
    let size = vec2f(textureDimensions(shadow_maps));
    let corner = floor(at.xy * size + 0.5);
    let share = at.xy * size + 0.5 - corner;
    let low_weight = 3.0 - 2.0 * share;
    let high_weight = 1.0 + 2.0 * share;
    let low = (corner - 1.5 + (2.0 - share) / low_weight) / size;
    let high = (corner + 0.5 + share / high_weight) / size;
    let depth = saturate(at.z);
    return (low_weight.x * low_weight.y * compared(map, low, depth)
        + high_weight.x * low_weight.y * compared(map, vec2f(high.x, low.y), depth)
        + low_weight.x * high_weight.y * compared(map, vec2f(low.x, high.y), depth)
        + high_weight.x * high_weight.y * compared(map, high, depth)) / 16.0;
}

fn compared(map: i32, at: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_maps, shadow_sampler, at, map, depth);
}

// The share of the sun that reaches a point.
fn sunlit(position: vec3f, lift: vec3f) -> f32 {
    let near = in_shadow_map(0, position, lift);
    let near_share = coverage(near);
    var lit = 1.0;
    if near_share < 1.0 {
        let far = in_shadow_map(1, position, lift);
        lit = mix(1.0, filtered(1, far), coverage(far));
    }
    if near_share > 0.0 {
        lit = mix(lit, filtered(0, near), near_share);
    }
    return lit;
}

// How much of a pattern's coordinates one pixel spans.
fn footprint(at: vec2f) -> vec2f {
    let across = dpdx(at);
    let down = dpdy(at);
    return sqrt(across * across + down * down) * 1.2 + 1e-4;
}

// The share covered by lines of `width`, one every `spacing`, averaged over a `pixel`.
fn ruling(at: vec2f, pixel: vec2f, spacing: f32, width: f32) -> f32 {
    let before = fract((at + 0.5 * (width - pixel)) / spacing) * spacing;
    let after = before + pixel;
    let whole = floor(after / spacing);
    let ink = whole * width + min(after - whole * spacing, vec2f(width)) - min(before, vec2f(width));
    let covered = mix(ink / pixel, vec2f(width / spacing), saturate(3.0 * pixel / spacing - 0.5));
    return covered.x + covered.y - covered.x * covered.y;
}

fn ambient(normal: vec3f) -> vec3f {
    return mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y);
}

// Rolls off highlights, so that white cloth keeps its shape, and adds the haze.
fn finished(light: vec3f, position: vec3f) -> vec4f {
    let over = max(light - 0.7, vec3f(0.0));
    let exposed = light - over + 0.3 * over / (over + 0.3);
    let depth = distance(position, view.eye) / view.haze_distance;
    return vec4f(mix(HORIZON, exposed, exp(-depth * sqrt(depth))), 1.0);
}
