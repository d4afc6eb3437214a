//! The order in which a run stores the numbers of each baked type.

use crate::anim::{FootShape, FootTrack, Key, LegPose, LegShape};
use crate::math::{Quat, Transform, Vec3};
use crate::run::container::{Fault, Table};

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

/// How many numbers `item` has.
pub fn count(item: &impl Numbers) -> usize {
    let mut count = 0;
    item.clone().visit(&mut |_| count += 1);
    count
}

/// A table with a row for each item.
pub fn pack<T: Numbers>(items: impl ExactSizeIterator<Item = T>) -> Table {
    let (rows, mut numbers) = (items.len(), Vec::new());
    items.for_each(|mut item| item.visit(&mut |number| numbers.push(*number)));
    let columns = numbers.len().checked_div(rows).unwrap_or(0);
    let mut table = Table::default();
    (0..columns).for_each(|column| table.push_floats(numbers[column..].iter().step_by(columns).copied()));
    table
}

/// The items of a table that [`pack`] made from `rows` of them, each shaped like `blank`.
pub fn unpack<T: Numbers>(table: Table, rows: usize, blank: T) -> Result<Vec<T>, Fault> {
    let numbers = table.floats(count(&blank) * rows.min(1), rows)?;
    let mut items = vec![blank; rows];
    for (row, item) in items.iter_mut().enumerate() {
        let mut at = row;
        item.visit(&mut |number| (*number, at) = (numbers[at], at + rows));
    }
    Ok(items)
}
