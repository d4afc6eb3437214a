// The mannequin, in each walker's build, clothes and colours. TOP, JACKET and STRIPES are put before it.

struct Vertex {
    @location(0) slot: u32,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) joints: vec4u,
    @location(4) weights: vec4f,
    // Its region, the extra that it is part of, and the extra that takes its place.
    @location(5) part: vec4u,
    // What each measure of build adds to the position, and to the normal.
    @location(6) stout: vec3f,
    @location(7) curved: vec3f,
    @location(8) stout_normal: vec4f,
    @location(9) curved_normal: vec4f,
    @location(10) beyond: f32,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    // On the standing body, in its own heights.
    @location(2) standing: vec3f,
    @location(3) @interpolate(flat, either) colour: vec4f,
    // The extras that are painted on it.
    @location(4) @interpolate(flat, either) pattern: u32,
    @location(5) @interpolate(flat, either) beyond: f32,
}

struct Outline {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) beyond: f32,
}

// All corners at one point make a triangle with nothing to draw.
const NOWHERE = vec4f(0.0, 0.0, -1.0, 1.0);
const UNDERSHIRT = vec3f(0.74, 0.72, 0.68);

fn is_worn(vertex: Vertex, extras: u32) -> bool {
    return ((vertex.part.y & ~extras) | (vertex.part.z & extras)) == 0u;
}

fn built(vertex: Vertex, build: vec2f) -> vec4f {
    return vec4f(vertex.position + vertex.stout * build.x + vertex.curved * build.y, 1.0);
}

@vertex
fn shadow_vertex(vertex: Vertex) -> Outline {
    let actor = &actors[sightings[vertex.slot].actor];
    if !is_worn(vertex, actor.extras) {
        return Outline(NOWHERE, 0.0);
    }
    let position = built(vertex, actor.build) * skinning(vertex.slot, vertex.joints, vertex.weights);
    return Outline(view.world_to_clip * vec4f(position, 1.0), vertex.beyond);
}

@fragment
fn shadow_fragment(outline: Outline) {
    if !has_pixel(outline.clip.xy, outline.beyond) {
        discard;
    }
}

@vertex
fn vertex(vertex: Vertex) -> Surface {
    let actor = &actors[sightings[vertex.slot].actor];
    let extras = actor.extras;
    if !is_worn(vertex, extras) {
        return Surface(NOWHERE, vec3f(0.0), vec3f(0.0), vec3f(0.0), vec4f(0.0), 0u, 0.0);
    }
    let build = actor.build;
    let joint = skinning(vertex.slot, vertex.joints, vertex.weights);
    let position = built(vertex, build) * joint;
    let normal = vertex.normal + vertex.stout_normal.xyz * build.x + vertex.curved_normal.xyz * build.y;
    let top = unpack4x8unorm(sightings[vertex.slot].top);
    let is_top = vertex.part.x == TOP;
    let colour = select(unpack4x8unorm(actor.colours[vertex.part.x]), top, is_top);
    return Surface(
        view.world_to_clip * vec4f(position, 1.0),
        position,
        vec4f(normal, 0.0) * joint,
        vertex.position / batch.height,
        vec4f(linear(colour.rgb), top.a),
        select(0u, extras & (JACKET | STRIPES), is_top),
        vertex.beyond,
    );
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let at = surface.standing;
    let pixel = footprint(at.xy);
    var colour = surface.colour.rgb;
    if (surface.pattern & STRIPES) != 0u {
        let pale = dot(colour, vec3f(1.0)) > 1.4;
        let stripe = ruling(vec2f(at.y, 0.02), vec2f(pixel.y, 1e-4), 0.04, 0.013);
        colour = mix(colour, select(UNDERSHIRT, 0.12 * colour, pale), stripe);
    } else if (surface.pattern & JACKET) != 0u && at.z > 0.0 {
        let past_lapel = abs(at.x) - 0.018 - 0.016 * smoothstep(0.68, 0.85, at.y);
        let under = UNDERSHIRT * mix(1.0, 0.55, saturate(1.0 + past_lapel / 0.008));
        colour = mix(under, colour, saturate(0.5 + past_lapel / pixel.x));
    }
    let opacity = surface.colour.a * f32(has_pixel(surface.clip.xy, surface.beyond));
    return vec4f(lit_walker(colour, surface.position, normalize(surface.normal), at.y), opacity);
}
