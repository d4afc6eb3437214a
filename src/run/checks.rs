//! What makes a stage safe to play, draw and export, whichever format it was read from.

use super::container::{Fault, ensure, is_sound};
use crate::anim::figure::{Figure, MAX_MATERIALS, Material, Mesh, Primitive, SkinVertex, Texture};
use crate::anim::{ActionSet, Clip, ClipKind, Joint, Rig};
use crate::import::set::{Part, SetMesh};
use crate::math::{Lanes, Vec2, Vec3};
use crate::scene::Viewpoint;
use crate::stage::{Goal, Member, Stage};
use crate::world::obstacles::{Footprint, Obstacle, Obstacles, STOREY, Wall};
use crate::world::{Field, Limits, Placement, Region, Venue};

/// Sizes are checked by each reader, before it unpacks anything.
pub fn check_stage(stage: &Stage) -> Result<(), Fault> {
    let Stage { seconds, groups, goals, camera, sets, props, field, terrain, cast, .. } = stage;
    ensure((0.05..=86_400.0).contains(seconds), "its length is out of range")?;
    stage
        .figures()
        .into_iter()
        .chain(props.iter().map(|prop| &prop.figure))
        .try_for_each(|figure| check_figure(figure))?;
    sets.iter().try_for_each(check_set)?;
    ensure(is_field(field), "its field is out of range")?;
    ensure(
        (0.01..=1.0).contains(&terrain.spacing) && are_sound(&terrain.origin),
        "its terrain is out of range",
    )?;
    ensure(
        stage.offset.iter().all(|metres| metres.abs() <= Placement::MAX_OFFSET),
        "its offset is out of range",
    )?;
    let is_goal = |goal: &Goal| {
        goal.storeys.len() == goal.regions.len()
            && !goal.regions.is_empty()
            && goal.regions.iter().all(is_region)
    };
    ensure(goals.iter().all(is_goal), "a goal is out of range")?;
    let is_view = |view: &Viewpoint| {
        are_sound(&[view.position, view.look_at])
            && view.position != view.look_at
            && are_sound(&[view.time, view.roll])
            && (0.0..=100.0).contains(&view.gate)
            && (0.01..180.0).contains(&view.field_of_view)
    };
    let is_camera = camera.iter().all(is_view) && camera.is_sorted_by(|one, next| one.time < next.time);
    ensure(is_camera, "its camera is out of range")?;
    let is_cast = |member: &Member| member.set < sets.len() && member.group < groups.len();
    let is_in_order = stage.walk_ons < cast.len() && stage.billed().is_sorted_by_key(|member| member.group);
    ensure(is_in_order && cast.iter().all(is_cast), "a walker has no clip set or no group")?;
    let is_in_a_party = |member: &Member| {
        member.party == member.id
            || cast[..member.id as usize]
                .last()
                .is_some_and(|before| (before.party, before.group) == (member.party, member.group))
    };
    let has_its_prop = |member: &Member| member.prop.is_none_or(|prop| prop < props.len());
    ensure(
        cast.iter().all(|member| is_in_a_party(member) && has_its_prop(member)),
        "a walker's party or prop is missing",
    )?;
    let has_traits = |&Member { height, scale, pace, temperament, variety, manner, start, .. }: &Member| {
        [height, scale].iter().all(|size| (0.1..=10.0).contains(size))
            && (0.0..=20.0).contains(&pace)
            && is_sound(temperament)
            && is_sound(variety)
            && are_sound(&manner)
            && are_sound(&start)
    };
    ensure(cast.iter().all(has_traits), "a walker's traits are out of range")
}

/// Indexes the obstacles, if they are sound.
pub fn checked_obstacles(
    built: Vec<Obstacle>,
    rough: Vec<Vec<Vec2>>,
    brinks: Vec<Vec<Vec3>>,
) -> Result<Obstacles, Fault> {
    let is_obstacle = |Obstacle { footprint, height, floor, .. }: &Obstacle| {
        is_sound(*height)
            && are_sound(floor)
            && match footprint {
                Footprint::Solid(region) => is_region(region),
                Footprint::Wall(Wall { points, thickness }) => is_line(points, 2) && is_sound(*thickness),
            }
    };
    ensure(built.iter().all(is_obstacle), "an obstacle is out of range")?;
    ensure(
        rough.iter().all(|outline| is_line(outline, 3)),
        "an outline of its steep ground is out of range",
    )?;
    let is_brink = |brink: &Vec<Vec3>| {
        brink.len() >= 3 && brink.iter().all(|at| are_sound(at) && at.y.abs() < Field::MAX_SIDE * 2.0)
    };
    ensure(brinks.iter().all(is_brink), "an outline of its floors is out of range")?;
    Ok(Obstacles::with_brinks(built, rough, brinks))
}

/// Indexes a set's faces, if they are sound.
pub fn checked_venue(
    mesh: SetMesh,
    limits: Limits,
    shunned: Vec<bool>,
    field: Field,
) -> Result<Venue, Fault> {
    let is_whole = |Part { material, triangles, .. }: &Part| {
        *material < mesh.materials.len()
            && !triangles.is_empty()
            && triangles.as_flattened().iter().all(|&corner| (corner as usize) < mesh.vertices.len())
    };
    let numbers: &[f32] = bytemuck::must_cast_slice(&mesh.vertices);
    ensure(
        !mesh.parts.is_empty() && mesh.parts.iter().all(is_whole) && numbers.iter().copied().all(is_sound),
        "its set is not whole",
    )?;
    check_materials(&mesh.materials, &mesh.textures)?;
    let Limits { step_height, head_room, steepest } = limits;
    let are_limits = (0.0..0.3).contains(&step_height)
        && (STOREY..=5.0).contains(&head_room)
        && (0.0..=45.0).contains(&steepest);
    ensure(are_limits && is_field(&field), "its set is out of range")?;
    Venue::new(mesh, limits, shunned, field)
        .map_err(|_| Fault::Damaged("its set is larger than one can be".into()))
}

fn is_field(field: &Field) -> bool {
    field.half_size.numbers().iter().all(|half| (0.5..=Field::MAX_SIDE).contains(&(2.0 * half)))
        && are_sound(&field.centre)
}

fn are_sound(value: &impl Lanes<Real = f32>) -> bool {
    value.numbers().iter().copied().all(is_sound)
}

fn is_line(points: &[Vec2], fewest: usize) -> bool {
    points.len() >= fewest && points.iter().all(are_sound)
}

fn is_region(region: &Region) -> bool {
    match region {
        Region::Rectangle(field) => are_sound(&[field.centre, field.half_size]),
        Region::Circle { centre, radius } => are_sound(centre) && is_sound(*radius),
        Region::Polygon(corners) => is_line(corners, 3),
    }
}

fn check_materials(materials: &[Material], textures: &[Texture]) -> Result<(), Fault> {
    let is_material = |Material { colour, cut_off, texture, .. }: &Material| {
        colour.iter().chain(cut_off).all(|share| (0.0..=1.0).contains(share))
            && texture.is_none_or(|texture| texture < textures.len())
    };
    ensure(materials.iter().all(is_material), "a material is out of range")
}

fn check_figure(Figure { levels, materials, textures, .. }: &Figure) -> Result<(), Fault> {
    ensure(materials.len() <= MAX_MATERIALS, "a character has too many materials")?;
    check_materials(materials, textures)?;
    levels.iter().try_for_each(|Mesh { vertices, primitives }| {
        let is_vertex = |SkinVertex { position, normal, uv, colour, weights, .. }: &SkinVertex| {
            are_sound(&[*position, *normal])
                && are_sound(uv)
                && are_sound(colour)
                && weights.iter().all(|weight| (0.0..=1.0).contains(weight))
        };
        ensure(vertices.iter().all(is_vertex), "a vertex is out of range")?;
        let is_whole = |Primitive { material, triangles }: &Primitive| {
            *material < materials.len()
                && !triangles.is_empty()
                && triangles.as_flattened().iter().all(|&corner| (corner as usize) < vertices.len())
        };
        ensure(
            (1..=materials.len()).contains(&primitives.len()) && primitives.iter().all(is_whole),
            "a mesh is not whole",
        )
    })
}

pub fn check_set(ActionSet { rig, figure, actor, clips, .. }: &ActionSet) -> Result<(), Fault> {
    check_rig(rig)?;
    let levels = figure.iter().flat_map(|figure| &figure.levels);
    let mut moving = levels.flat_map(|mesh| &mesh.vertices).flat_map(|vertex| vertex.joints);
    let joints = rig.skeleton.joints.len();
    ensure(moving.all(|joint| usize::from(joint) < joints), "a character does not fit its rig")?;
    ensure(
        actor.as_ref().is_none_or(|actor| actor.clips.len() == clips.len()),
        "a character lacks clips of its set",
    )?;
    ensure(clips.iter().all(|clip| clip.keys.len() >= 2), "a clip has no length")?;
    let strides = |clip: &Clip| {
        are_sound(&clip.spots)
            && are_sound(&[clip.cadence, clip.speed, clip.turn_rate])
            && (0.0..=1.0).contains(&clip.flight)
            && clip.footfalls.iter().all(|footfall| is_sound(footfall.time) && are_sound(&footfall.spot))
    };
    ensure(clips.iter().all(strides), "a clip's stride is out of range")?;
    let has = |kind: ClipKind| clips.iter().any(|clip| clip.kind == kind && !clip.is_borrowed);
    ensure(has(ClipKind::Stand) && has(ClipKind::Walk), "its clip set cannot both stand and walk")
}

fn check_rig(rig @ Rig { skeleton, roles, leg }: &Rig) -> Result<(), Fault> {
    for (index, Joint { parent, offset, tip, .. }) in skeleton.joints.iter().enumerate() {
        let is_depth_first = match (*parent, index.checked_sub(1)) {
            (Some(parent), Some(last)) => skeleton.lineage(last).any(|joint| joint == parent),
            (parent, last) => parent == last,
        };
        ensure(is_depth_first, "its joints do not form a tree")?;
        ensure(are_sound(offset) && tip.iter().all(are_sound), "a bone is out of range")?;
    }
    let arms = roles.arms.iter().flat_map(|arm| [arm.shoulder, arm.elbow, arm.wrist]);
    let legs = roles.legs.iter().flat_map(|leg| [leg.hip, leg.knee, leg.ankle, leg.ball]);
    let mut named = [roles.waist, roles.chest, roles.head].into_iter().chain(arms).chain(legs);
    ensure(named.all(|joint| (1..skeleton.joints.len()).contains(&joint)), "its rig names a missing joint")?;
    let bones = [leg.thigh, leg.shin, leg.foot.arch, rig.height()];
    ensure(bones.iter().all(|length| (0.01..10.0).contains(length)), "its rig is not a person's size")
}
