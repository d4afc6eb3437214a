//! A walker's lasting way of walking, which sets it apart from others who play the same clips.

use rand::{Rng, RngExt};

use crate::math::{Real, lanewise};

lanewise! {
    /// Departures from the actor, in radians, shares and metres at the rig's own size. Zero is the actor exactly.
    #[derive(Default)]
    pub struct Manner<R = f32> {
        /// Of the trunk: forwards, and to the right.
        pub stoop: R,
        pub tilt: R,
        /// The same of the head.
        pub nod: R,
        pub head_tilt: R,
        pub arms: [ArmManner<R>; 2],
        pub legs: LegManner<R>,
    }

    #[derive(Default)]
    pub struct ArmManner<R = f32> {
        pub swing: R,
        /// Of the upper arm.
        pub forward: R,
        pub out: R,
        /// Of the elbow.
        pub bend: R,
    }

    #[derive(Default)]
    pub struct LegManner<R = f32> {
        /// Of each foot from the midline.
        pub width: R,
        pub toe_out: R,
        /// Longer steps are slower.
        pub length: R,
        /// How much lower the pelvis dips between steps.
        pub bounce: R,
        /// How far ahead the left foot lands, and the right behind.
        pub asymmetry: R,
    }
}

impl Manner {
    /// The ranges are those of ordinary people, and a `variety` of 1 spans them.
    pub fn draw(variety: f32, random: &mut impl Rng) -> Self {
        let mut within = |least: f32, most: f32| least.mix(most, random.random()) * variety;
        let degrees = f32::to_radians;
        // People's arms differ far more from other people's than from each other.
        let both = [within(-0.5, 0.45), within(-9.0, 10.0), within(-0.5, 9.0), within(-3.0, 27.0)];
        let arms = [(); 2].map(|()| ArmManner {
            swing: both[0] + within(-0.21, 0.21),
            forward: degrees(both[1] + within(-4.5, 4.5)),
            out: degrees(both[2] + within(-1.0, 1.5)),
            bend: degrees(both[3] + within(-7.0, 9.0)),
        });
        Self {
            stoop: degrees(within(-4.5, 8.0)),
            tilt: degrees(within(-1.5, 1.5)),
            nod: degrees(within(-4.0, 9.0)),
            head_tilt: degrees(within(-3.0, 3.0)),
            arms,
            legs: LegManner {
                width: within(-0.006, 0.022),
                toe_out: degrees(within(-4.0, 8.0)),
                length: within(-0.06, 0.045),
                bounce: within(0.0, 0.009),
                asymmetry: within(-0.012, 0.012),
            },
        }
    }
}
