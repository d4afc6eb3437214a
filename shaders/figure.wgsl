// A character in one of its own materials.

struct Material {
    colour: vec4f,
    // What is less opaque than this is not there. At 0, opacity is ignored.
    cut_off: f32,
    // 1 if the walker's tint applies.
    tinted: f32,
}

@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_colour: texture_2d<f32>;
@group(2) @binding(2) var base_sampler: sampler;

struct Vertex {
    @location(0) slot: u32,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) joints: vec4u,
    @location(4) weights: vec4f,
    @location(5) uv: vec2f,
    @location(6) colour: vec4f,
    @location(10) beyond: f32,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    // Then how far up the standing body it is.
    @location(2) @interpolate(perspective, centroid) uv: vec3f,
    @location(3) @interpolate(perspective, centroid) colour: vec4f,
    @location(4) @interpolate(perspective, centroid) opacity: f32,
    @location(5) @interpolate(flat, either) beyond: f32,
}

struct Outline {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) opacity: f32,
    @location(2) @interpolate(flat, either) beyond: f32,
}

@vertex
fn shadow_vertex(vertex: Vertex) -> Outline {
    let position = vec4f(vertex.position, 1.0) * skinning(vertex.slot, vertex.joints, vertex.weights);
    let opacity = material.colour.a * vertex.colour.a;
    return Outline(view.world_to_clip * vec4f(position, 1.0), vertex.uv, opacity, vertex.beyond);
}

@fragment
fn shadow_fragment(outline: Outline) {
    let opacity = outline.opacity * textureSample(base_colour, base_sampler, outline.uv).a;
    if opacity < material.cut_off || !has_pixel(outline.clip.xy, outline.beyond) {
        discard;
    }
}

@vertex
fn vertex(vertex: Vertex) -> Surface {
    let joint = skinning(vertex.slot, vertex.joints, vertex.weights);
    let position = vec4f(vertex.position, 1.0) * joint;
    let top = unpack4x8unorm(sightings[vertex.slot].top);
    return Surface(
        view.world_to_clip * vec4f(position, 1.0),
        position,
        vec4f(vertex.normal, 0.0) * joint,
        vec3f(vertex.uv, vertex.position.y / batch.height),
        vec4f(material.colour.rgb * vertex.colour.rgb * mix(vec3f(1.0), linear(top.rgb), material.tinted), top.a),
        material.colour.a * vertex.colour.a,
        vertex.beyond,
    );
}

@fragment
fn fragment(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let texel = textureSample(base_colour, base_sampler, surface.uv.xy);
    // The edge of a cut-out is one pixel wide at any distance.
    let opacity = surface.opacity * texel.a;
    let inside = saturate(0.5 + (opacity - material.cut_off) / max(fwidth(opacity), 1e-4));
    let normal = normalize(select(-surface.normal, surface.normal, front));
    let colour = lit_walker(surface.colour.rgb * texel.rgb, surface.position, normal, surface.uv.z);
    let shown = surface.colour.a * f32(has_pixel(surface.clip.xy, surface.beyond));
    return vec4f(colour, shown * select(1.0, inside, material.cut_off > 0.0));
}
