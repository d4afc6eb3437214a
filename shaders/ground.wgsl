// The terrain, paved with half-metre slabs and ruled every ten centimetres so that any slide shows, with grass beyond.

const CREST = vec3f(0.46, 0.395, 0.285);
const TROUGH = vec3f(0.29, 0.255, 0.20);
const LUSH = vec3f(0.075, 0.16, 0.04);
const DRY = vec3f(0.23, 0.26, 0.07);
const EDGE_LINE = vec3f(0.60, 0.57, 0.51);
const ROUGH = vec3f(0.13, 0.115, 0.10);
const GOAL = vec3f(0.16, 0.36, 0.62);
const EXIT = vec3f(0.14, 0.48, 0.24);

// Where the image of distances lies, and the metres at which it is full.
struct Marks {
    corner: vec2f,
    size: vec2f,
    reach: f32,
}

@group(1) @binding(0) var<uniform> marks: Marks;
@group(1) @binding(1) var mark_distances: texture_2d<f32>;
@group(1) @binding(2) var mark_sampler: sampler;

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) slope: vec2f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) slope: vec2f) -> Ground {
    return Ground(view.world_to_clip * vec4f(position, 1.0), position, slope);
}

// From -0.5 to 0.5 in blotches of `size`. It fades before a `pixel` is that large, so it never shimmers.
fn blotches(at: vec2f, pixel: vec2f, size: f32) -> f32 {
    let distinct = saturate(1.5 - 1.5 * max(pixel.x, pixel.y) / size);
    if distinct <= 0.0 {
        return 0.0;
    }
    return (mottle(at / size) - 0.5) * distinct;
}

// `height` is from 0 in the troughs to 1 on the crests.
fn paving(at: vec2f, pixel: vec2f, height: f32) -> vec3f {
    // Each slab has its own shade, which fades towards its edges by as much as a pixel.
    let inside = saturate((0.25 - abs(fract(2.0 * at) - 0.5) * 0.5) / (0.5 * pixel));
    let shade = (speckle(2.0 * at) - 0.5) * inside.x * inside.y * saturate(1.5 - 3.0 * max(pixel.x, pixel.y));
    let stone = 1.0 + shade * vec3f(0.2, 0.17, 0.12) + 0.1 * blotches(at, pixel, 0.012) + 0.1 * blotches(at, pixel, 1.7);
    let ink = 0.2 * ruling(at, pixel, 0.1, 0.003) + 0.42 * ruling(at, pixel, 0.5, 0.009);
    return mix(TROUGH, CREST, height) * stone * (1.0 - ink);
}

fn grass(at: vec2f, pixel: vec2f, height: f32) -> vec3f {
    let dryness = 0.2 + 0.55 * height + 0.6 * blotches(at, pixel, 23.0) + 0.3 * blotches(at, pixel, 2.3);
    return mix(LUSH, DRY, saturate(dryness)) * (1.0 + 0.25 * blotches(at, pixel, 0.21) + 0.5 * blotches(at, pixel, 0.03));
}

// Tints what cannot be walked, goals and exits, and dims the ground at the foot of whatever stands on it.
fn marked(bare: vec3f, at: vec2f, pixel: f32) -> vec3f {
    let texel = textureSampleLevel(mark_distances, mark_sampler, (at - marks.corner) / marks.size, 0.0);
    let metres = (2.0 * texel.rgb - 1.0) * marks.reach;
    let soft = clamp(pixel, 0.01, 0.5 * marks.reach);
    let inside = saturate(0.5 - metres / soft);
    let outline = inside - saturate(0.5 - (metres + 0.07) / soft);
    let paint = 0.16 * inside + 0.5 * outline;
    let open = saturate(metres.x / 0.7);
    let colour = mix(mix(bare, GOAL, paint.y), EXIT, paint.z) * (0.7 + 0.3 * open * (2.0 - open));
    return mix(colour, ROUGH, 0.65 * inside.x);
}

// How much light is kept from the ground by soles on it or just over it.
fn contact(position: vec3f) -> f32 {
    let over = in_shadow_map(FROM_BELOW, position + vec3f(0.0, 0.09, 0.0), vec3f(0.0));
    var shade = 0.0;
    if coverage(over) > 0.0 {
        shade = 0.25 * (1.0 - filtered(FROM_BELOW, over, vec3f(0.0)));
    }
    if shade > 0.0 {
        let touching = in_shadow_map(FROM_BELOW, position + vec3f(0.0, 0.015, 0.0), vec3f(0.0));
        shade += 0.95 * (1.0 - filtered(FROM_BELOW, touching, vec3f(0.0)));
    }
    return min(shade, 0.72) * coverage(over);
}

// A `step` from one pixel to the next, slid along the view onto the ground. On the skirt of a tile it would
// otherwise go straight down, and a joint in the paving would show there at full strength.
fn over_ground(ground: Ground, step: vec3f) -> vec3f {
    let up = vec3f(-ground.slope.x, 1.0, -ground.slope.y);
    let to_eye = normalize(view.eye - ground.position);
    return step - to_eye * dot(step, up) / max(dot(to_eye, up), 0.02);
}

@fragment
fn fragment(ground: Ground) -> @location(0) vec4f {
    let at = ground.position.xz;
    let down_a_pixel = over_ground(ground, dpdy(ground.position));
    let pixel = spanned(over_ground(ground, dpdx(ground.position)).xz, down_a_pixel.xz);

    let height = saturate(0.5 + 0.65 * (ground.position.y - view.mean_height) / view.relief);
    let past_edge = (abs(at - view.field_centre) - view.field_half_size) / pixel;
    let past_line = past_edge - 0.15 / pixel;
    let outside = saturate(0.5 + max(past_edge.x, past_edge.y));
    let beyond = saturate(0.5 + max(past_line.x, past_line.y));
    var colour = EDGE_LINE;
    if outside < 1.0 {
        colour = mix(paving(at, pixel, height), colour, outside);
    }
    if beyond > 0.0 {
        colour = mix(colour, grass(at, pixel, height), beyond);
    }
    colour = marked(colour, at, min(pixel.x, pixel.y));

    // Shaded as if steeper than it is, since walkable waves would otherwise look flat.
    let normal = normalize(vec3f(-2.6 * ground.slope.x, 1.0, -2.6 * ground.slope.y));
    // Some sun is left on the far side of every wave, or walkers would lose their shadows there.
    let facing = 0.95 * length(vec2f(saturate(dot(normal, view.to_sun)), 0.26));
    // The ground casts no shadow, so it needs no bias, and a shadow begins exactly at the sole.
    let sun = facing * sunlit(ground.position, vec3f(0.0), 1.3 * down_a_pixel);
    let light = (ambient(normal) + SUN * sun) * (1.0 - contact(ground.position));
    return vec4f(fixture(colour, light, vec3f(0.0), ground.position), 1.0);
}
