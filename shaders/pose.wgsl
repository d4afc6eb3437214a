// One thread a walker: decides which passes see it and how finely, and poses it if any does.
// The pose is that of `frame::world_pose`. DEPTH is put before it.

// A camera or a shadow map.
struct Onlooker {
    // Each column is a plane that faces inwards.
    sides: mat4x4f,
    // At a metre from the camera, or anywhere in a shadow map.
    pixels_per_metre: f32,
}

struct Culling {
    passes: array<Onlooker, PASSES>,
    eye: vec3f,
    range: f32,
    to_sun: vec3f,
    // From 0 at the frame before to 1 at this one.
    share: f32,
    // The middle of the followed walker, and 1 if there is one.
    subject: vec4f,
    // The heights in pixels under which a walker takes the next level.
    coarser_under: vec3f,
    shortcuts: u32,
}

// The part of a record that decides the pose.
struct Posture {
    pelvis: vec3f,
    actor: u32,
    rotation: vec4f,
    hips: array<vec4f, 2>,
    ankles: array<vec4f, 2>,
    knees: vec2f,
    toes: vec2f,
    // For each layer, where the key before its time begins, and the weights of that key and the next.
    keys: vec4u,
    before: vec4f,
    after: vec4f,
    // As `frame::Adjustment` and `frame::Overlay` have them.
    turns: array<vec4f, 8>,
    overlay_weights: vec3f,
    overlay_key: u32,
    gains: vec2f,
    overlay_share: f32,
    top: u32,
}

struct Bone {
    offset: vec3f,
    // How many joints are above it.
    depth: u32,
    standing: vec3f,
    role: u32,
}

// A role above the pelvis has its part, counted from 1, at bit 4, and from bit 8 a bit for each of the turns.
// These are the left leg's. The right's follow each.
const HIP = 4u;
const KNEE = 6u;
const ANKLE = 8u;
const BALL = 10u;

struct Transform {
    position: vec3f,
    rotation: vec4f,
}

@group(0) @binding(0) var<uniform> culling: Culling;
@group(0) @binding(1) var<storage, read> bones: array<Bone>;
@group(0) @binding(2) var rotations: texture_2d<f32>;
@group(1) @binding(0) var<uniform> batch: Batch;
@group(1) @binding(1) var<storage, read> actors: array<Actor>;
// Everyone in this frame, and then everyone in the frame before.
@group(1) @binding(2) var<storage, read> postures: array<Posture>;
@group(1) @binding(3) var<storage, read_write> joints: array<Joint>;
@group(1) @binding(4) var<storage, read_write> sightings: array<Sighting>;
// How many of each block of walkers are in each list.
@group(1) @binding(5) var<storage, read_write> tallies: array<atomic<u32>>;

// A level dissolves into the next from so much of its height in pixels over the threshold to as much under.
const DISSOLVING = 0.1;

const X = vec3f(1.0, 0.0, 0.0);
const Y = vec3f(0.0, 1.0, 0.0);
const Z = vec3f(0.0, 0.0, 1.0);

fn about(axis: vec3f, angle: f32) -> vec4f {
    return vec4f(axis * sin(0.5 * angle), cos(0.5 * angle));
}

// Applies `b` first.
fn product(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn turned(rotation: vec4f, v: vec3f) -> vec3f {
    let twice = 2.0 * cross(rotation.xyz, v);
    return v + rotation.w * twice + cross(rotation.xyz, twice);
}

// The short way round.
fn mixed(a: vec4f, b: vec4f, share: f32) -> vec4f {
    let kept = a * (1.0 - share);
    return normalize(kept + b * select(share, -share, dot(a, b) < 0.0));
}

fn baked(index: u32) -> vec4f {
    let width = textureDimensions(rotations).x;
    return textureLoad(rotations, vec2u(index % width, index / width), 0);
}

// The signs of baked keys agree, so they blend as plain numbers.
fn blended(posture: Posture, joint: u32) -> vec4f {
    var sum = vec4f(0.0);
    for (var layer = 0; layer < 4; layer++) {
        if posture.before[layer] + posture.after[layer] > 0.0 {
            let key = posture.keys[layer] + joint;
            sum += baked(key) * posture.before[layer] + baked(key + batch.joints) * posture.after[layer];
        }
    }
    return normalize(sum);
}

// Relative to the joint's parent.
fn local_rotation(posture: Posture, joint: u32, role: u32) -> vec4f {
    let side = role & 1u;
    switch role - side {
        case HIP: { return select(posture.hips[0], posture.hips[1], side == 1u); }
        case KNEE: { return about(X, posture.knees[side]); }
        case ANKLE: { return select(posture.ankles[0], posture.ankles[1], side == 1u); }
        case BALL: { return about(X, -posture.toes[side]); }
        default: {}
    }
    var rotation = blended(posture, joint);
    var turns = posture.turns;
    for (var at = 4u; at < 8u; at++) {
        if (role & (256u << at)) != 0u {
            rotation = product(turns[at], mixed(rotation, baked(joint), 1.0 - posture.gains[at & 1u]));
        }
    }
    let part = (role >> 4u) & 3u;
    if part > 0u && posture.overlay_weights[part - 1u] > 0.0 {
        let key = posture.overlay_key + joint;
        let played = mixed(baked(key), baked(key + batch.joints), posture.overlay_share);
        rotation = mixed(rotation, played, posture.overlay_weights[part - 1u]);
    }
    for (var at = 0u; at < 4u; at++) {
        if (role & (256u << at)) != 0u {
            rotation = product(turns[at], rotation);
        }
    }
    return rotation;
}

fn child(parent: Transform, offset: vec3f, rotation: vec4f) -> Transform {
    return Transform(parent.position + turned(parent.rotation, offset), product(parent.rotation, rotation));
}

fn skinning(posed: Transform, standing: vec3f, scale: f32) -> Joint {
    let axes = mat3x3f(turned(posed.rotation, X), turned(posed.rotation, Y), turned(posed.rotation, Z)) * scale;
    return transpose(mat4x3f(axes[0], axes[1], axes[2], posed.position - axes * standing));
}

// Two frames are mixed in the world, joint by joint, so that a foot which is still in both stays still between.
fn pose(slot: u32, now: Posture, earlier: Posture, scale: f32) {
    // Joints come depth first, so a joint's parent is the last one that was a level up.
    var line: array<Transform, DEPTH>;
    var earlier_line: array<Transform, DEPTH>;
    line[0] = Transform(now.pelvis, now.rotation);
    earlier_line[0] = Transform(earlier.pelvis, earlier.rotation);
    for (var joint = 0u; joint < batch.joints; joint++) {
        let bone = bones[joint];
        let offset = bone.offset * scale;
        if joint > 0u {
            line[bone.depth] = child(line[bone.depth - 1u], offset, local_rotation(now, joint, bone.role));
        }
        var posed = line[bone.depth];
        if culling.share < 1.0 {
            if joint > 0u {
                let rotation = local_rotation(earlier, joint, bone.role);
                earlier_line[bone.depth] = child(earlier_line[bone.depth - 1u], offset, rotation);
            }
            let before = earlier_line[bone.depth];
            let rotation = mixed(before.rotation, posed.rotation, culling.share);
            posed = Transform(mix(before.position, posed.position, culling.share), rotation);
        }
        joints[slot * batch.joints + joint] = skinning(posed, bone.standing, scale);
    }
}

// False only if a ball of `radius` is outside the pass all the way from one point to another.
fn meets(index: u32, start: vec3f, end: vec3f, radius: f32) -> bool {
    let sides = culling.passes[index].sides;
    return all(max(vec4f(start, 1.0) * sides, vec4f(end, 1.0) * sides) > vec4f(-radius));
}

// In 256ths, which any sum with a whole level keeps exactly.
fn level_at(index: u32, metres: f32) -> f32 {
    let pixels = metres * culling.passes[index].pixels_per_metre;
    let past = saturate(0.5 + (1.0 - pixels / culling.coarser_under) / (2.0 * DISSOLVING));
    return round(256.0 * (past.x + past.y + past.z)) / 256.0;
}

fn level_in(index: u32, pelvis: vec3f, scale: f32) -> f32 {
    if culling.shortcuts == 0u {
        return 0.0;
    }
    let tall = batch.height * scale;
    let radius = batch.reach * scale;
    let away = max(distance(pelvis, culling.eye), 0.01);
    // A walker out of the picture can cast a shadow into it, which is longest down a slope.
    let in_sun_map = index > 0u && index < PASSES - 1u;
    let shadow = select(0.0, 1.5 * tall / culling.to_sun.y, in_sun_map) * culling.to_sun;
    if away > culling.range || !meets(0u, pelvis, pelvis - shadow, radius) || !meets(index, pelvis, pelvis, radius) {
        return UNSEEN;
    }
    let level = level_at(0u, tall / away);
    return select(max(level, round(level_at(index, tall))), level, index == 0u);
}

// 0 for a walker in the way from the eye to the followed one, rising smoothly to 1 beside it.
fn opacity_at(pelvis: vec3f) -> f32 {
    let way = culling.eye - culling.subject.xyz;
    let from_subject = pelvis - culling.subject.xyz;
    let along = clamp(dot(from_subject, normalize(way)), 0.0, length(way));
    // A body is about three times as tall as it is wide.
    let off_the_way = length((from_subject - normalize(way) * along) * vec3f(1.0, 0.35, 1.0));
    return 1.0 - smoothstep(0.3, 0.6, along) * (1.0 - smoothstep(0.55, 0.85, off_the_way));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let slot = thread.x;
    if slot >= batch.walkers {
        return;
    }
    let now = postures[slot];
    let earlier = postures[slot + select(0u, batch.walkers, culling.share < 1.0)];
    let pelvis = mix(earlier.pelvis, now.pelvis, culling.share);
    let scale = actors[now.actor].scale;
    var levels: array<f32, PASSES>;
    var seen = false;
    for (var index = 0u; index < PASSES; index++) {
        let level = level_in(index, pelvis, scale);
        levels[index] = level;
        if level != UNSEEN {
            for (var drawn = u32(level); drawn <= u32(ceil(level)); drawn++) {
                atomicAdd(&tallies[slot / BLOCK * LISTS + index * LEVELS + drawn], 1u);
            }
            seen = true;
        }
    }
    var opacity = 1.0;
    if culling.subject.w > 0.0 {
        opacity = opacity_at(pelvis);
    }
    sightings[slot] = Sighting(levels, now.actor, now.top | pack4x8unorm(vec4f(0.0, 0.0, 0.0, opacity)));
    if seen {
        pose(slot, now, earlier, scale);
    }
}
