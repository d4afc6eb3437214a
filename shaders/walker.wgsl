// Instanced linear blend skinning of the mannequin.

// Carries a point of the standing mannequin into the world.
struct Joint {
    rotation: vec4f,
    translation: vec3f,
    scale: f32,
}

@group(1) @binding(0) var<storage, read> joints: array<Joint>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) joints: vec4u,
    @location(3) weights: vec4f,
    // The region, and the bit that an instance needs to have this part.
    @location(4) part: vec2u,
}

struct Instance {
    // Its first joint, and a bit for each optional part that it has.
    @location(5) walker: vec2u,
    // An sRGB colour and an opacity for each region.
    @location(6) first_colours: vec4u,
    @location(7) last_colours: vec4u,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(flat, either) colour: vec4f,
}

fn turned(rotation: vec4f, v: vec3f) -> vec3f {
    let twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

fn linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb < vec3f(0.04045));
}

@vertex
fn vertex(vertex: Vertex, instance: Instance) -> Surface {
    if (vertex.part.y & ~instance.walker.y) != 0u {
        // All corners at one point make a triangle with nothing to draw.
        return Surface(vec4f(0.0, 0.0, 0.0, 1.0), vec3f(0.0), vec3f(0.0), vec4f(0.0));
    }
    var position = vec3f(0.0);
    var normal = vec3f(0.0);
    // Summed about the first joint, so that rounding in the weights does not grow with distance from the origin.
    let origin = joints[instance.walker.x].translation;
    for (var slot = 0; slot < 4 && vertex.weights[slot] > 0.0; slot++) {
        let joint = joints[instance.walker.x + vertex.joints[slot]];
        let carried = turned(joint.rotation, vertex.position) * joint.scale + (joint.translation - origin);
        position += vertex.weights[slot] * carried;
        normal += vertex.weights[slot] * turned(joint.rotation, vertex.normal);
    }
    position += origin;
    let colours = select(instance.first_colours, instance.last_colours, vertex.part.x >= 4u);
    let colour = unpack4x8unorm(colours[vertex.part.x % 4u]);
    return Surface(view.world_to_clip * vec4f(position, 1.0), position, normal, vec4f(linear(colour.rgb), colour.a));
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let to_eye = normalize(view.eye - surface.position);
    let facing = dot(normal, view.to_sun);
    let sun = saturate(facing) * sunlit(surface.position, 2.5 * normal + view.to_sun);
    // A little light from the camera and a sheen at the outline keep the shape of what is in shade or black.
    let head_on = saturate(dot(normal, to_eye));
    let light = ambient(normal) * (0.75 + 0.75 * head_on * (1.0 - sun)) + 0.92 * SUN * sun;
    let sheen = 0.06 * SKY_LIGHT * pow(1.0 - head_on, 2.0)
        + 0.045 * SUN * sun * pow(saturate(dot(normal, normalize(to_eye + view.to_sun))), 14.0);
    return vec4f(finished(surface.colour.rgb * light + sheen, surface.position).rgb, surface.colour.a);
}
