// One triangle over the whole picture, behind everything.

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Sky {
    let at = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Sky(vec4f(at, 0.0, 1.0), (view.clip_to_ray * vec4f(at, 1.0, 1.0)).xyz);
}

@fragment
fn fragment(sky: Sky) -> @location(0) vec4f {
    let height = max(normalize(sky.ray).y, 0.0);
    return vec4f(mix(ZENITH, HORIZON, exp(-5.0 * height)), 1.0);
}
