// A picture of the crowd that fills the viewport, texel for pixel.

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Corner {
    let at = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0;
    return Corner(vec4f(at * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), at);
}

fn light(at: vec2f) -> vec3f {
    return textureLoad(picture, vec2u(at * vec2f(textureDimensions(picture))), 0).rgb;
}

// For a target that encodes sRGB by itself.
@fragment
fn as_light(corner: Corner) -> @location(0) vec4f {
    return vec4f(light(corner.at), 1.0);
}

@fragment
fn encoded(corner: Corner) -> @location(0) vec4f {
    let colour = light(corner.at);
    return vec4f(select(1.055 * pow(colour, vec3f(1.0 / 2.4)) - 0.055, 12.92 * colour, colour < vec3f(0.0031308)), 1.0);
}
