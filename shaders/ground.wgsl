// The terrain, paved with half-metre squares and ruled every ten centimetres, so that any slide shows.

const CREST = vec3f(0.62, 0.52, 0.37);
const TROUGH = vec3f(0.31, 0.28, 0.24);
const BEYOND_THE_FIELD = vec3f(0.48, 0.70, 0.42);
const EDGE_LINE = vec3f(0.85, 0.84, 0.80);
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

// The patterns are averaged exactly over a `pixel`, so that they fade with distance and never shimmer.

// From -1 to 1 on squares of `size`.
fn chequer(at: vec2f, pixel: vec2f, size: f32) -> f32 {
    let before = abs(fract((at - 0.5 * pixel) / (2.0 * size)) - 0.5);
    let after = abs(fract((at + 0.5 * pixel) / (2.0 * size)) - 0.5);
    let wave = (before - after) * 2.0 * size / pixel * saturate(2.0 - pixel / size);
    return wave.x * wave.y;
}

// Tints what cannot be walked, goals and exits, and dims the ground at the foot of whatever stands on it.
fn marked(paving: vec3f, at: vec2f, pixel: f32) -> vec3f {
    let texel = textureSampleLevel(mark_distances, mark_sampler, (at - marks.corner) / marks.size, 0.0);
    let metres = (2.0 * texel.rgb - 1.0) * marks.reach;
    let soft = clamp(pixel, 0.01, 0.5 * marks.reach);
    let inside = saturate(0.5 - metres / soft);
    let outline = inside - saturate(0.5 - (metres + 0.07) / soft);
    let paint = 0.16 * inside + 0.5 * outline;
    let open = saturate(metres.x / 0.7);
    let colour = mix(mix(paving, GOAL, paint.y), EXIT, paint.z) * (0.7 + 0.3 * open * (2.0 - open));
    return mix(colour, ROUGH, 0.65 * inside.x);
}

// How much light is kept from the ground by soles on it or just over it.
fn contact(position: vec3f) -> f32 {
    let over = in_shadow_map(2, position + vec3f(0.0, 0.09, 0.0), vec3f(0.0));
    var shade = 0.0;
    if coverage(over) > 0.0 {
        shade = 0.25 * (1.0 - filtered(2, over));
    }
    if shade > 0.0 {
        shade += 0.95 * (1.0 - filtered(2, in_shadow_map(2, position + vec3f(0.0, 0.015, 0.0), vec3f(0.0))));
    }
    return min(shade, 0.72) * coverage(over);
}

@fragment
fn fragment(ground: Ground) -> @location(0) vec4f {
    let at = ground.position.xz;
    let pixel = footprint(at);

    let height = (ground.position.y - view.mean_height) / view.relief;
    var colour = mix(TROUGH, CREST, saturate(0.5 + 0.65 * height));
    let past_edge = (abs(at - view.field_centre) - view.field_half_size) / pixel;
    let past_line = past_edge - 0.15 / pixel;
    let outside = saturate(0.5 + max(past_edge.x, past_edge.y));
    colour *= 1.0 + 0.07 * chequer(at, pixel, 0.5) * (1.0 - 0.7 * outside);
    let ink = 0.28 * ruling(at, pixel, 0.1, 0.003) + 0.3 * ruling(at, pixel, 0.5, 0.007);
    let beyond = saturate(0.5 + max(past_line.x, past_line.y));
    colour = mix(mix(colour * (1.0 - ink), EDGE_LINE, outside), colour * BEYOND_THE_FIELD, beyond);
    colour = marked(colour, at, min(pixel.x, pixel.y));

    // Shaded as if steeper than it is, since walkable waves would otherwise look flat.
    let normal = normalize(vec3f(-2.6 * ground.slope.x, 1.0, -2.6 * ground.slope.y));
    // Some sun is left on the far side of every wave, or walkers would lose their shadows there.
    let facing = 0.88 * length(vec2f(saturate(dot(normal, view.to_sun)), 0.34));
    // The ground casts no shadow, so it needs no bias, and a shadow begins exactly at the sole.
    let sun = facing * sunlit(ground.position, vec3f(0.0));
    return finished(colour * (ambient(normal) + SUN * sun) * (1.0 - contact(ground.position)), ground.position);
}
