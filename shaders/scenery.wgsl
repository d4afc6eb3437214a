// Walls and obstacles: coursed stone, and the water or lawn that it holds.

const BLOCKS = 0u;
const WATER = 2u;
const SPRAY = 3u;
const LAWN = 4u;
const COLOURS = array(
    vec3f(0.36, 0.22, 0.14),
    vec3f(0.56, 0.53, 0.46),
    vec3f(0.03, 0.19, 0.21),
    vec3f(0.72, 0.85, 0.92),
    vec3f(0.09, 0.19, 0.04),
);
const BLOCK = vec2f(0.56, 0.23);

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) pattern: vec2f,
    @location(3) material: u32,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) pattern: vec2f,
    @location(3) @interpolate(flat, either) material: u32,
}

@vertex
fn vertex(vertex: Vertex) -> Surface {
    let clip = view.world_to_clip * vec4f(vertex.position, 1.0);
    return Surface(clip, vertex.position, vertex.normal, vertex.pattern, vertex.material);
}

// The shade of a running bond: every block a little different, with dark joints.
fn bond(metres: vec2f, pixel: vec2f) -> f32 {
    var at = metres / BLOCK;
    at.x += 0.5 * floor(at.y);
    let distinct = saturate(1.5 - 2.0 * max(pixel.x / BLOCK.x, pixel.y / BLOCK.y));
    let joints = ruling(at, pixel / BLOCK, 1.0, 0.035);
    return (1.0 + 0.24 * (speckle(at) - 0.5) * distinct) * (1.0 - 0.5 * joints);
}

// 0 where a point would hide the followed walker, rising to 1 beside it.
fn opacity_at(position: vec3f) -> f32 {
    let way = view.subject.xyz - view.eye;
    let along = dot((position - view.eye).xz, way.xz) / max(dot(way.xz, way.xz), 1e-4);
    // Measured at the walker, so that the opening is the same size in the picture however near the wall is.
    let off_the_way = length((position - view.eye) / max(along, 1e-3) - way);
    return 1.0 - view.subject.w * saturate((1.0 - along) * 20.0) * saturate((1.7 - off_the_way) * 4.0);
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    let pixel = footprint(surface.pattern);
    let normal = normalize(surface.normal);
    var colour = COLOURS[surface.material];
    var opacity = opacity_at(surface.position) * step(surface.position.y, view.cut);
    var glint = vec3f(0.0);
    if surface.material == BLOCKS {
        // Less of the sky reaches the foot of a wall.
        colour *= bond(surface.pattern, pixel) * mix(0.78, 1.0, saturate(surface.pattern.y / 0.5));
    } else if surface.material == WATER {
        let radius = length(surface.pattern);
        let ripple = sin(17.0 * radius + 1.5 * sin(3.0 * surface.pattern.x) * sin(4.0 * surface.pattern.y));
        let grazing = 1.0 - saturate(normalize(view.eye - surface.position).y);
        glint = ZENITH * (0.1 + 0.4 * grazing * grazing) * (1.0 + 0.3 * ripple * saturate(1.0 - 5.0 * pixel.y));
    } else if surface.material == SPRAY {
        opacity *= 0.25 + 0.5 * speckle(vec2f(surface.pattern.x * 6.0, 0.0));
        glint = 0.3 * colour;
    } else if surface.material == LAWN {
        colour *= 1.0 + 0.35 * (speckle(surface.pattern * 25.0) - 0.5) * saturate(1.0 - 12.0 * pixel.y);
    }
    let sun = saturate(dot(normal, view.to_sun)) * sunlit(surface.position, 2.5 * normal + view.to_sun, vec3f(0.0));
    return vec4f(fixture(colour, 1.1 * ambient(normal) + 0.9 * SUN * sun, glint, surface.position), opacity);
}
