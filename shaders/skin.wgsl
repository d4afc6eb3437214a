// Linear blend skinning, and the light on a walker.

@group(1) @binding(0) var<uniform> batch: Batch;
@group(1) @binding(1) var<storage, read> actors: array<Actor>;
@group(1) @binding(2) var<storage, read> joints: array<Joint>;
@group(1) @binding(3) var<storage, read> sightings: array<Sighting>;

// The largest weight is first.
fn skinning(slot: u32, influences: vec4u, weights: vec4f) -> Joint {
    let at = slot * batch.joints + influences;
    var sum = joints[at.x] * weights.x;
    for (var nth = 1; nth < 4 && weights[nth] > 0.0; nth++) {
        sum += joints[at[nth]] * weights[nth];
    }
    return sum;
}

// Whether a level of the mesh has a `pixel`, when the walker's is so far `beyond` it. The next level has the rest.
// Neighbouring pixels get numbers far apart, from the R2 sequence.
fn has_pixel(pixel: vec2f, beyond: f32) -> bool {
    let rank = fract(dot(floor(pixel), vec2f(0.7548777, 0.5698403)));
    return rank >= beyond && rank < beyond + 1.0;
}

fn linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb < vec3f(0.04045));
}

// `up` is how far up the standing body the point is, from 0 to 1.
fn lit_walker(colour: vec3f, position: vec3f, normal: vec3f, up: f32) -> vec3f {
    let to_eye = normalize(view.eye - position);
    let head_on = saturate(dot(normal, to_eye));
    let sun = saturate(dot(normal, view.to_sun)) * sunlit(position, 2.0 * normal + view.to_sun, vec3f(0.0));
    // The body hides some of the sky from its legs. The ground throws the sun back at the shaded side, which with
    // a little light from the camera and a sheen at the outline keeps the shape of what is in shade or black.
    let open = mix(0.8, 1.0, saturate(1.4 * up));
    let thrown_back = saturate(dot(normal, normalize(vec3f(-view.to_sun.x, 0.1, -view.to_sun.z))));
    let fill = ambient(normal) * (0.6 + 0.75 * head_on * (1.0 - sun)) + 0.2 * SUN * thrown_back * thrown_back;
    let light = fill * open + 0.72 * SUN * sun;
    let grazing = (1.0 - head_on) * (1.0 - head_on);
    let gloss = pow(saturate(dot(normal, normalize(to_eye + view.to_sun))), 14.0);
    return finished(colour * light + 0.06 * SKY_LIGHT * grazing + SUN * sun * (0.03 * gloss + 0.04 * grazing), position) * f32(view.layer != MATTE);
}
