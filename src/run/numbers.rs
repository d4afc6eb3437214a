//! The order in which a run stores the numbers of each baked type. It keeps their very bits, since a run is
//! simulated again from them.

use super::section::{Fault, ensure};
use super::table::Table;
use crate::bake::Key;
use crate::feet::FootTrack;
use crate::math::{Quat, Transform, Vec3};
use crate::rig::{FootShape, LegPose, LegShape};

/// No length, angle, speed or rate in a stage comes near this, and no product of a few such overflows.
const GREATEST: f32 = 1e5;

pub trait Numbers: Clone {
    fn visit(&mut self, each: &mut impl FnMut(&mut f32));
}

impl Numbers for f32 {
    fn visit(&mut self, each: &mut impl FnMut(&mut f32)) {
        each(self);
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn visit(&mut self, each: &mut impl FnMut(&mut f32)) {
        self.iter_mut().for_each(|item| item.visit(each));
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn visit(&mut self, each: &mut impl FnMut(&mut f32)) {
        self.iter_mut().for_each(|item| item.visit(each));
    }
}

/// A field that is added to one of these types stops the build here, where the format must change with it.
macro_rules! stored {
    ($($name:ident { $($field:ident),* })*) => { $(
        impl Numbers for $name {
            fn visit(&mut self, each: &mut impl FnMut(&mut f32)) {
                let Self { $($field),* } = self;
                $($field.visit(each);)*
            }
        }
    )* };
}

stored! {
    Vec3 { x, y, z }
    Quat { x, y, z, w }
    Transform { position, rotation }
    FootShape { ankle_height, ball_height, heel, arch, toes }
    LegShape { left_hip, thigh, shin, foot }
    LegPose { hip, knee, ankle, toes }
    FootTrack { pitch, bank, yaw, lead, air }
    Key { pelvis, legs, feet, cadence }
}

pub fn is_sound(number: f32) -> bool {
    (-GREATEST..=GREATEST).contains(&number)
}

/// The number with these bits, if it is sound.
pub fn from_bits(bits: i32) -> Result<f32, Fault> {
    let number = f32::from_bits(bits.cast_unsigned());
    ensure(is_sound(number), "a number in its stage is out of range").map(|()| number)
}

pub fn to_bits(number: f32) -> i32 {
    number.to_bits().cast_signed()
}

/// How many numbers `item` has.
pub fn count(item: &impl Numbers) -> usize {
    let mut count = 0;
    item.clone().visit(&mut |_| count += 1);
    count
}

/// A table with a row for each item.
pub fn pack<T: Numbers>(items: impl ExactSizeIterator<Item = T>) -> Table {
    let (rows, mut numbers) = (items.len(), Vec::new());
    items.for_each(|mut item| item.visit(&mut |number| numbers.push(to_bits(*number))));
    let columns = numbers.len().checked_div(rows).unwrap_or(0);
    let mut table = Table::default();
    (0..columns).for_each(|column| table.push(numbers[column..].iter().step_by(columns).copied()));
    table
}

/// The items of a table that [`pack`] made from `rows` of them, each shaped like `blank`.
pub fn unpack<T: Numbers>(table: Table, rows: usize, blank: T) -> Result<Vec<T>, Fault> {
    let bits = table.unpack(count(&blank) * rows.min(1), rows)?;
    let numbers = bits.into_iter().map(from_bits).collect::<Result<Vec<_>, _>>()?;
    let mut items = vec![blank; rows];
    for (row, item) in items.iter_mut().enumerate() {
        let mut at = row;
        item.visit(&mut |number| (*number, at) = (numbers[at], at + rows));
    }
    Ok(items)
}
