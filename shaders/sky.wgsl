// One triangle over the whole picture, behind everything: the sky, its clouds, and hills that rise from the haze.

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

const CLOUD = vec3f(1.25, 1.17, 1.08);
const CLOUD_SHADE = vec3f(0.62, 0.66, 0.78);
const HILLS = vec3f(0.22, 0.33, 0.47);

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Sky {
    let at = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Sky(vec4f(at, 0.0, 1.0), (view.clip_to_ray * vec4f(at, 1.0, 1.0)).xyz);
}

// From 0 to 1, with detail at five sizes.
fn billows(start: vec2f) -> f32 {
    var at = start;
    var sum = 0.0;
    for (var weight = 16.0 / 31.0; weight > 0.02; weight *= 0.5) {
        sum += weight * mottle(at);
        at = mat2x2f(1.7, 1.2, -1.2, 1.7) * at + 7.3;
    }
    return sum;
}

fn with_clouds(sky: vec3f, ray: vec3f) -> vec3f {
    let at = 1.6 * ray.xz / (ray.y + 0.16);
    let depth = billows(at);
    let lit = saturate(0.72 + 4.0 * (depth - billows(at * 0.97 + 0.08 * view.to_sun.xz)));
    return mix(sky, mix(CLOUD_SHADE, CLOUD, lit), 0.9 * smoothstep(0.5, 0.72, depth) * smoothstep(0.01, 0.09, ray.y));
}

@fragment
fn fragment(sky: Sky) -> @location(0) vec4f {
    let ray = normalize(sky.ray);
    let pixel = fwidth(ray.y) + 1e-6;
    let height = max(ray.y, 0.0);
    let haze = haze_towards(ray);
    let sunward = saturate(dot(ray, view.to_sun));
    var light = mix(ZENITH, haze, 0.55 * exp(-16.0 * height) + 0.45 * exp(-4.0 * height));
    light += SUN * (0.2 * pow(sunward, 40.0) + 4.0 * smoothstep(0.9996, 0.9999, sunward));
    light = with_clouds(light, vec3f(ray.x, height, ray.z));
    for (var range = 0.0; range < 2.0 && height < 0.06; range += 1.0) {
        let ridge = (0.075 - 0.035 * range) * (billows(ray.xz * (4.0 + 2.0 * range) + 31.0 * range) - 0.2);
        let hill = mix(haze, HILLS, (0.42 + 0.22 * range) * smoothstep(0.0, 0.03 - 0.012 * range, height));
        light = mix(light, hill, saturate(0.5 + (ridge - height) / pixel));
    }
    return vec4f(select(vec3f(f32(view.layer == MATTE)), toned(light), view.layer == PICTURE), 1.0);
}
