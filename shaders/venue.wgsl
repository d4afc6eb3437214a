// A set in one of its own materials. Its faces may be wound either way.

struct Material {
    colour: vec4f,
    // What is less opaque than this is not there. At 0, opacity is ignored.
    cut_off: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_colour: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(perspective, centroid) colour: vec4f,
}

@vertex
fn vertex(vertex: Vertex) -> Surface {
    let clip = view.world_to_clip * vec4f(vertex.position, 1.0);
    return Surface(clip, vertex.position, vertex.normal, vertex.uv, vertex.colour * material.colour);
}

fn is_missing(surface: Surface, texel: vec4f) -> bool {
    return surface.position.y > view.cut || surface.colour.a * texel.a < material.cut_off;
}

@fragment
fn shadow_fragment(surface: Surface) {
    if is_missing(surface, textureSample(base_colour, base_sampler, surface.uv)) {
        discard;
    }
}

// 0 where a point would hide the followed walker, rising to 1 beside it. What it walks on stays.
fn opacity_at(position: vec3f) -> f32 {
    let way = view.subject.xyz - view.eye;
    let along = dot(position - view.eye, way) / max(dot(way, way), 1e-4);
    let off_the_way = length((position - view.eye) / max(along, 1e-3) - way);
    let in_front = saturate((distance(position.xz, view.subject.xz) - 0.5) * 4.0) * saturate((1.0 - along) * 20.0);
    let over_its_feet = saturate((position.y - min(view.subject.y - 0.55, view.eye.y - 0.2)) * 12.0);
    return 1.0 - view.subject.w * in_front * over_its_feet * saturate((1.5 - off_the_way) * 4.0);
}

// How much light is kept from a floor by soles on it. Those on a floor below do not count.
fn contact(position: vec3f) -> f32 {
    let touching = in_shadow_map(FROM_BELOW, position + vec3f(0.0, 0.02, 0.0), vec3f(0.0));
    let under = in_shadow_map(FROM_BELOW, position - vec3f(0.0, 0.04, 0.0), vec3f(0.0));
    return 0.7 * saturate(filtered(FROM_BELOW, under, vec3f(0.0)) - filtered(FROM_BELOW, touching, vec3f(0.0))) * coverage(touching);
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let texel = textureSample(base_colour, base_sampler, surface.uv);
    let from_eye = surface.position - view.eye;
    let across = normalize(cross(dpdx(from_eye), dpdy(from_eye)));
    if is_missing(surface, texel) {
        discard;
    }
    let facing = faceForward(across, from_eye, across);
    let given = surface.normal * sign(dot(surface.normal, facing));
    let normal = normalize(select(facing, given, dot(given, given) > 0.01));
    let sun = saturate(dot(normal, view.to_sun)) * sunlit(surface.position, 2.5 * facing + view.to_sun, vec3f(0.0));
    // In the shade, risers and walls must still be told from treads and floors, and from each other.
    let shade = 0.9 + 0.2 * normal.y + 0.1 * normal.x;
    let light = (1.1 * shade * ambient(normal) + 0.9 * SUN * sun) * (1.0 - contact(surface.position) * saturate(normal.y));
    return vec4f(fixture(surface.colour.rgb * texel.rgb, light, vec3f(0.0), surface.position), opacity_at(surface.position));
}
