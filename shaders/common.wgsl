// What every surface shares: the view, the sun, its shadows and the haze. Colours are linear.

struct View {
    // Of the pass being drawn: the camera's, or a shadow map's.
    world_to_clip: mat4x4f,
    clip_to_ray: mat4x4f,
    // The sun's cascades from the nearest out, and the map from below.
    world_to_shadow: array<mat4x4f, 4>,
    eye: vec3f,
    // Metres at which the haze is about half thick.
    haze_distance: f32,
    to_sun: vec3f,
    // From the ground's mean height to its crests, in metres.
    relief: f32,
    shadow_texel_metres: vec4f,
    field_half_size: vec2f,
    field_centre: vec2f,
    // The middle of the followed walker, and 1 if there is one.
    subject: vec4f,
    mean_height: f32,
    // The height above which a set, and what stands in it, is cut away.
    cut: f32,
    layer: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

// What is drawn: all, or the walkers alone with the rest black, or how the rest is lit with the walkers black.
const PICTURE = 0u;
const MATTE = 2u;

const CASCADES = 3;
const FROM_BELOW = 3;

const SUN = vec3f(1.80, 1.50, 1.08);
const SKY_LIGHT = vec3f(0.32, 0.43, 0.60);
const GROUND_LIGHT = vec3f(0.38, 0.31, 0.24);
const ZENITH = vec3f(0.08, 0.29, 0.72);
// The haze away from the sun, and towards it.
const COOL_HAZE = vec3f(0.60, 0.74, 0.88);
const WARM_HAZE = vec3f(0.98, 0.97, 0.86);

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

// A tent filter four texels wide, from four bilinear comparisons. Where one pixel covers many texels, they are
// spread evenly along the `smear` that it covers, or thin shadows would break up and crawl.
fn filtered(map: i32, at: vec3f, smear: vec3f) -> f32 {
    let size = vec2f(textureDimensions(shadow_maps));
    let corner = floor(at.xy * size + 0.5);
    let share = at.xy * size + 0.5 - corner;
    let smeared = saturate(0.5 * length(smear.xy * size) - 0.5);
    let low = mix((corner - 1.5 + (2.0 - share) / (3.0 - 2.0 * share)) / size, at.xy - 0.5 / size, smeared);
    let high = mix((corner + 0.5 + share / (1.0 + 2.0 * share)) / size, at.xy + 0.5 / size, smeared);
    let towards_high = mix(0.25 + 0.5 * share, vec2f(0.5), smeared);
    let stride = 0.25 * smear * smeared;
    let above = mix(
        compared(map, vec3f(low, at.z) - 1.5 * stride),
        compared(map, vec3f(high.x, low.y, at.z) + 0.5 * stride),
        towards_high.x,
    );
    let below = mix(
        compared(map, vec3f(low.x, high.y, at.z) + 1.5 * stride),
        compared(map, vec3f(high, at.z) - 0.5 * stride),
        towards_high.x,
    );
    return mix(above, below, towards_high.y);
}

fn compared(map: i32, at: vec3f) -> f32 {
    return textureSampleCompareLevel(shadow_maps, shadow_sampler, at.xy, map, saturate(at.z));
}

// The share of the sun that reaches a point, or a line about it. Each cascade fades into the next at its edge.
fn sunlit(position: vec3f, lift: vec3f, line: vec3f) -> f32 {
    var lit = 0.0;
    var left = 1.0;
    for (var map = 0; map < CASCADES && left > 0.0; map++) {
        let at = in_shadow_map(map, position, lift);
        let share = left * coverage(at);
        if share > 0.0 {
            lit += share * filtered(map, at, in_shadow_map(map, position + line, lift) - at);
            left -= share;
        }
    }
    return lit + left;
}

// How much of a pattern's coordinates one pixel spans.
fn footprint(at: vec2f) -> vec2f {
    return spanned(dpdx(at), dpdy(at));
}

fn spanned(across: vec2f, down: vec2f) -> vec2f {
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

// From 0 to 1, the same all over a cell. Whole numbers make it the same on every adapter.
fn speckle(at: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(floor(at)));
    var stirred = cell.x * 0x9e3779b1u + cell.y * 0x85ebca77u;
    stirred = (stirred ^ (stirred >> 15u)) * 0x2c1b3c6du;
    return f32(((stirred ^ (stirred >> 13u)) * 0x297a2d39u) >> 8u) / 16777216.0;
}

// The same, blended from cell to cell.
fn mottle(at: vec2f) -> f32 {
    let cell = floor(at);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let near = mix(speckle(cell), speckle(cell + vec2f(1.0, 0.0)), share.x);
    return mix(near, mix(speckle(cell + vec2f(0.0, 1.0)), speckle(cell + 1.0), share.x), share.y);
}

fn ambient(normal: vec3f) -> vec3f {
    return mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * normal.y);
}

fn haze_towards(ray: vec3f) -> vec3f {
    let sunward = 0.5 + 0.5 * dot(ray, view.to_sun);
    return mix(COOL_HAZE, WARM_HAZE, sunward * sunward);
}

// From light to what a screen can show. The brightest band rolls off and takes the others with it, which keeps
// hues true, and what is very bright pales. Each sample is toned before the samples are averaged, or a bright edge
// would stay jagged.
fn toned(light: vec3f) -> vec3f {
    const KNEE = 0.55;
    let peak = max(max(light.r, light.g), max(light.b, 1e-4));
    let over = max(peak - KNEE, 0.0);
    let shown = peak - over + (1.0 - KNEE) * (1.0 - exp(-over / (1.0 - KNEE)));
    return mix(light * (shown / peak), vec3f(shown), 1.0 - exp(-0.25 * over * over));
}

// The colour on the screen of the `light` that leaves a point.
fn finished(light: vec3f, position: vec3f) -> vec3f {
    let away = distance(position, view.eye);
    let depth = away / view.haze_distance;
    return toned(mix(haze_towards((position - view.eye) / away), light, exp(-0.6 * depth * depth)));
}

// The same for the set and the ground, which are of some `colour`, and which in a layer only hide and catch shadows.
fn fixture(colour: vec3f, light: vec3f, glint: vec3f, position: vec3f) -> vec3f {
    if view.layer == PICTURE {
        return finished(colour * light + glint, position);
    }
    return vec3f(select(0.0, 0.02 + dot(light, vec3f(0.13)), view.layer == MATTE));
}
