//! The choice, at run time, of how many walkers are computed at once.

use super::{Kernel, Real};

/// All give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Width {
    /// The reference.
    One,
    /// What an x86-64 processor with no AVX2 runs, and an Arm one. Others run one lane.
    Four,
    /// The most that this processor has.
    #[default]
    Widest,
}

impl Width {
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Widest => super::avx2::run(kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Widest => kernel.run::<super::four::Four>(),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Self::Four => kernel.run::<super::four::Four>(),
            _ => kernel.run::<f32>(),
        }
    }

    pub fn lanes(self) -> usize {
        struct Count;
        impl Kernel for Count {
            type Output = usize;
            fn run<R: Real>(self) -> usize {
                R::WIDTH
            }
        }
        self.run(Count)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::{Lanes, Mask, Quat, Vec3, decay, enter, ramp, soft_min};
    use crate::testing::widest;

    /// Every primitive, on packs of pairs.
    struct Everything<'a>(&'a [[f32; 2]]);

    impl Kernel for Everything<'_> {
        type Output = Vec<[f32; 18]>;

        fn run<R: Real>(self) -> Self::Output {
            let mut results = vec![[0.0; 18]; self.0.len()];
            for (pack, results) in self.0.chunks(R::WIDTH).zip(results.chunks_mut(R::WIDTH)) {
                let [a, b] = <[R; 2]>::gather(pack, |pair| pair);
                let turn = Quat::between(Vec3::new(a, b, a), Vec3::new(b, -a, 1.0.into()));
                let chosen = (a.below(b) & !a.equals(0.0) | b.above(2.0)).either(a, b);
                let count = a.to_count();
                let limits =
                    [a.at_most(b), a.at_least(b), a.magnitude(), -a, chosen, count, count.count_value()];
                let curves =
                    [a.angle_with(b), a.sine_cosine().0, decay(b), ramp(a, b, 2.0), soft_min(a, b, a)];
                let all = [&limits, &curves[..], turn.numbers(), &[a / b, a.sqrt()]].concat();
                enter!(R, <[R; 18]>::try_from(all).unwrap().scatter(results));
            }
            results
        }
    }

    struct RoundTrip<const N: usize>(usize);

    impl<const N: usize> Kernel for RoundTrip<N> {
        type Output = ();

        fn run<R: Real>(self) {
            let row = |lane: usize| std::array::from_fn(|field| (100 * lane + field) as f32);
            let pack: Vec<[f32; N]> = (0..self.0.min(R::WIDTH)).map(row).collect();
            let (all, mut back) = (<[R; N]>::gather(&pack, |one| one), vec![[0.0; N]; pack.len()]);
            all.scatter(&mut back);
            assert_eq!(back, pack);
            assert_eq!(all[N - 1].to_lanes()[R::WIDTH - 1], pack[pack.len() - 1][N - 1]);
        }
    }

    /// A row of a table and a corner of a grid, for an index.
    struct LookUp(f32);

    impl Kernel for LookUp {
        type Output = [f32; 2];

        fn run<R: Real>(self) -> Self::Output {
            let (table, index) = ([10.0, 11.0, 12.0, 13.0, 14.0, 15.0], R::from(self.0));
            [*R::rows(&table, index)[0], R::corners(&table, 2, index, R::zero())[0][0].to_lanes()[0]]
        }
    }

    #[test]
    #[cfg_attr(
        not(any(target_arch = "x86_64", target_arch = "aarch64")),
        ignore = "needs a processor that has lanes"
    )]
    fn a_bad_index_gives_the_same_at_every_width() {
        for index in [-1.0, 6.0, 1e9, -3e9, f32::INFINITY, f32::NAN] {
            assert_eq!(Width::One.run(LookUp(index))[0], 15.0, "{index}");
            for width in [Width::Four, widest()] {
                assert_eq!(Width::One.run(LookUp(index)), width.run(LookUp(index)), "{index}");
            }
        }
    }

    #[test]
    #[cfg_attr(
        not(any(target_arch = "x86_64", target_arch = "aarch64")),
        ignore = "needs a processor that has lanes"
    )]
    fn a_pack_of_any_length_and_any_size_of_struct_survives_the_round_trip() {
        for count in 1..=8 {
            macro_rules! sizes {
                ($($size:literal)*) => { $([Width::Four, widest()].iter().for_each(|width| width.run(RoundTrip::<$size>(count)));)* };
            }
            sizes!(1 2 3 4 5 7 8 13);
        }
    }

    fn number() -> impl Strategy<Value = f32> {
        let odd = vec![0.0, -0.0, 1e-42, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
        prop_oneof![-9f32..9.0, -3e9f32..3e9, prop::sample::select(odd)]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), ignore = "needs a processor that has lanes")]
        fn every_width_gives_the_same_bits(pairs in prop::collection::vec([number(), number()], 1..20)) {
            let bits = |width: Width| -> Vec<_> {
                let results = width.run(Everything(&pairs)).into_iter().flatten();
                results.map(|number| (!number.is_nan()).then(|| number.to_bits())).collect()
            };
            prop_assert_eq!(bits(Width::One), bits(Width::Four));
            prop_assert_eq!(bits(Width::One), bits(widest()));
        }
    }
}
