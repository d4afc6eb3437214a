// What the shaders of a batch of walkers share. PASSES, LEVELS and BLOCK are put before it.

struct Batch {
    // How many are present, and how many there is room for.
    walkers: u32,
    capacity: u32,
    joints: u32,
    // Draws for each level of the mesh.
    parts: u32,
    // The rig's height, and the farthest that any pose can take its skin from the pelvis.
    height: f32,
    reach: f32,
}

// All that stays the same about a walker.
struct Actor {
    // In sRGB, for each region of the mannequin.
    colours: array<u32, 8>,
    build: vec2f,
    scale: f32,
    // A bit for each extra that it wears.
    extras: u32,
}

// What culling made of a walker.
struct Sighting {
    // For each pass: a level of the mesh, or UNSEEN. Between two levels, one is dissolving into the other.
    levels: array<f32, PASSES>,
    actor: u32,
    // The sRGB colour of its top, and its opacity.
    top: u32,
}

// The rows of the matrix that carries a point of the standing rig into the world.
alias Joint = mat3x4f;

const UNSEEN = -1.0;
// There is a list of walkers for each level in each pass.
const LISTS = PASSES * LEVELS;
