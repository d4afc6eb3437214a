//! What one leg does from one frame to the next.

use crate::anim::{FootShape, LegPoints};
use crate::math::{DT, Mask, Quat, Real, Vec2, Vec3, inlined, lanewise};

/// Points on the sole, in metres behind the ankle, any of which a foot may roll on.
const HEEL_POINTS: [f32; 4] = [0.0, 0.03, 0.06, 0.09];

/// A foot is down if it is slower than this, in metres per second, and lower than [`DOWN_HEIGHT`].
const DOWN_SPEED: f32 = 0.5;
const DOWN_HEIGHT: f32 = 0.025;
/// Metres per second up or down.
const LIFTING: f32 = 0.15;
/// A foot bears weight if it is slower than this and lower than [`FIXED_HEIGHT`].
const FIXED_SPEED: f32 = 0.03;
const FIXED_HEIGHT: f32 = 0.01;
/// A sole that is lower than this touches the ground.
const TOUCH_HEIGHT: f32 = 0.002;
/// A runner whose soles are both higher than this is in flight.
const FLIGHT_HEIGHT: f32 = 0.005;

// The literature's measures, which watch the ball of the foot.
const SKATE_HEIGHT: f32 = 0.025;
const SKATING_HEIGHT: f32 = 0.05;
const SKATING_SPEED: f32 = 0.5;

const ANKLE: usize = 0;
const BALL: usize = 1;
const UNDER_TIP: usize = 3;
const UNDER_ANKLE: usize = 5;
const UNDER_HEEL: usize = 7;
const POINTS: usize = 5 + HEEL_POINTS.len();

lanewise! {
    /// One leg in one frame. Points have the world's axes and heights, but x and z count from the walker's root,
    /// where an `f32` is fine enough however large the field.
    pub struct Leg<R = f32> {
        root: Vec2<R>,
        pub hip: Vec3<R>,
        /// The three joints of the foot, then its sole.
        points: [Vec3<R>; POINTS],
        rotation: Quat<R>,
        /// The knee's axis, as long as the sine of its bend.
        pub hinge: Vec3<R>,
        pub bend: R,
        pub length: R,
        /// The lowest of the sole from under the ankle to the tip.
        pub lowest: R,
        /// The same with the heel.
        contact: R,
        /// The least that any point is above where it would be with the foot flat on the ground.
        gap: R,
        ball_height: R,
        ball_lift: R,
    }

    /// How far the parts of a leg move in one frame.
    pub struct Travel<R = f32> {
        /// The horizontally slowest point of the foot, so that a roll or a pivot is no slide.
        slowest: Vec2<R>,
        pub hip: Vec3<R>,
        pub ankle: Vec3<R>,
        ball_speed: R,
        turn: R,
        next_contact: R,
        /// Of the sole from the ground.
        pub rise: R,
    }
}

impl<R: Real> Leg<R> {
    /// `ground` gives the height that a point of the world is over, or is sunk in.
    #[inline(always)]
    pub fn new(
        joints: &LegPoints<R>,
        foot: &FootShape<R>,
        root: Vec2<R>,
        ground: &impl Fn(Vec3<R>) -> R,
    ) -> Self {
        let LegPoints { hip, knee, ankle, ball, tip } = *joints;
        let under = inlined!(|ahead: R| ankle * Vec3::new(R::zero(), -foot.ankle_height, ahead));
        let [heel, _, under_tip] = foot.sole(ankle, ball);
        let mut points = [under(foot.arch); POINTS];
        points[..=UNDER_TIP].copy_from_slice(&[ankle.position, ball.position, tip, under_tip]);
        for (point, back) in points[UNDER_ANKLE..].iter_mut().zip(HEEL_POINTS) {
            *point = under((-back).into());
        }
        let height = inlined!(|point: Vec3<R>| point.y - ground(point + root.at_height(R::zero())));
        let mut heights = [R::zero(); POINTS];
        for (own, &point) in heights.iter_mut().zip(&points) {
            *own = height(point);
        }
        let [ankle_height, ball_height, tip_height, sole @ ..] = heights;
        let ball_lift = ball_height - foot.ball_height;
        let joints_lift =
            least(&[ankle_height - foot.ankle_height, ball_lift, tip_height - foot.ball_height]);
        let (thigh, shin) = (knee.position - hip.position, ankle.position - knee.position);
        let lowest = least(&sole[..3]);
        Self {
            root,
            hip: hip.position,
            points,
            rotation: ankle.rotation,
            hinge: thigh.normalized().cross(shin.normalized()),
            bend: thigh.angle_to(shin),
            length: thigh.length() + shin.length(),
            lowest,
            contact: lowest.at_most(height(heel)),
            gap: least(&sole).at_most(joints_lift),
            ball_height,
            ball_lift: ball_lift.at_least(0.0),
        }
    }

    #[inline(always)]
    pub fn ankle(&self) -> Vec3<R> {
        self.points[ANKLE]
    }

    /// From here to `next`.
    #[inline(always)]
    pub fn travel_to(&self, next: &Self) -> Travel<R> {
        let shift = next.root - self.root;
        let moved = inlined!(|at: usize| (next.points[at] - self.points[at]).flat() + shift);
        let mut slowest = moved(0);
        for at in 1..POINTS {
            slowest = moved(at).dot(moved(at)).below(slowest.dot(slowest)).pick(moved(at), slowest);
        }
        Travel {
            slowest,
            hip: next.hip - self.hip + shift.at_height(R::zero()),
            ankle: next.ankle() - self.ankle() + shift.at_height(R::zero()),
            ball_speed: moved(BALL).length() / DT,
            turn: (next.rotation * self.rotation.inverse()).positive().to_rotation_vector().y,
            next_contact: next.contact,
            rise: next.gap - self.gap,
        }
    }
}

impl Leg {
    pub fn is_aloft(&self) -> bool {
        self.gap > FLIGHT_HEIGHT
    }

    pub fn sample(&self, travel: &Travel) -> Sample {
        let speed = travel.slowest.length() / DT;
        // A lifted foot that overtakes its hip is swinging, however slowly the walker goes.
        let overtaking =
            self.gap > TOUCH_HEIGHT && speed > (travel.hip.flat().length() / DT).at_least(FIXED_SPEED);
        let in_world = |point: usize| self.root.at_height(0.0) + self.points[point];
        Sample {
            span: [UNDER_ANKLE, UNDER_TIP].map(in_world),
            sole: [UNDER_HEEL, UNDER_TIP].map(in_world),
            slip: travel.slowest,
            turn: travel.turn,
            unrest: (travel.ankle.flat().length() / DT).at_least(travel.ball_speed),
            gap: self.gap,
            contact: self.contact,
            bend: self.bend,
            ball_height: self.ball_height,
            still: speed < FIXED_SPEED,
            touching: self.contact.at_least(travel.next_contact) < TOUCH_HEIGHT,
            down: speed < DOWN_SPEED && self.gap < DOWN_HEIGHT && !overtaking,
            runs: false,
        }
    }

    /// The ball's speed, weighted by 2 - 2^(h/H): fully on the ground, and not at all from H up.
    pub fn skate(&self, travel: &Travel) -> f32 {
        travel.ball_speed * (2.0 - libm::exp2f((self.ball_lift / SKATE_HEIGHT).at_most(1.0)))
    }

    pub fn is_skating(&self, travel: &Travel) -> bool {
        self.ball_lift < SKATING_HEIGHT && travel.ball_speed > SKATING_SPEED
    }
}

#[inline(always)]
fn least<R: Real>(values: &[R]) -> R {
    values.iter().fold(f32::INFINITY.into(), inlined!(|least: R, value: &R| value.at_most(least)))
}

/// What stances and swings are measured from: one foot in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Under the ankle and the toe tip, in the world.
    pub span: [Vec3; 2],
    /// Under the heel and the toe tip.
    pub sole: [Vec3; 2],

    pub slip: Vec2,
    /// About the vertical.
    pub turn: f32,
    /// The speed of the faster of ankle and ball, which is least when the foot lies flat.
    pub unrest: f32,
    pub gap: f32,
    pub contact: f32,
    pub bend: f32,
    pub ball_height: f32,
    pub still: bool,
    pub touching: bool,
    pub down: bool,
    pub runs: bool,
}

impl Sample {
    /// The same where a foot that is rising or falling must not count: in a run, whose stances are short, and on stairs,
    /// where feet lift straight up. It rises by so many metres in a frame.
    pub fn unless_lifting(self, rise: f32, runs: bool) -> Self {
        Self { down: self.down && rise.magnitude() < LIFTING * DT, runs, ..self }
    }

    pub fn bears_weight(&self) -> bool {
        self.still && self.gap < FIXED_HEIGHT
    }
}
