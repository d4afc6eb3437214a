// Gathers the walkers of each level in each pass into a list, and tells the draws how long it is.
//
// Appending with an atomic counter would be shorter. But the order of a list decides which of two surfaces at one
// depth is seen, so it must not depend on which thread runs first.

// The arguments of an indirect draw.
struct Draw {
    index_count: u32,
    instance_count: u32,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
}

struct Entry {
    slot: u32,
    // How far the walker's level is beyond the list's, between -1 and 1.
    beyond: f32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage, read> sightings: array<Sighting>;
@group(0) @binding(2) var<storage, read> tallies: array<u32>;
@group(0) @binding(3) var<storage, read_write> lists: array<Entry>;
@group(0) @binding(4) var<storage, read_write> draws: array<Draw>;

// One thread for each list, in one group for each block of walkers.
@compute @workgroup_size(LISTS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) list: u32) {
    var listed = 0u;
    for (var block = 0u; block < group.x; block++) {
        listed += tallies[block * LISTS + list];
    }
    let end = min((group.x + 1u) * BLOCK, batch.walkers);
    for (var slot = group.x * BLOCK; slot < end; slot++) {
        let beyond = sightings[slot].levels[list / LEVELS] - f32(list % LEVELS);
        if abs(beyond) < 1.0 {
            lists[list * batch.capacity + listed] = Entry(slot, beyond);
            listed++;
        }
    }
    if end == batch.walkers {
        for (var part = 0u; part < batch.parts; part++) {
            draws[list * batch.parts + part].instance_count = listed;
        }
    }
}
