//! Columns of smoothly changing whole numbers, in a form that compresses well.

use serde::{Deserialize, Serialize};

use super::section::{Fault, ensure};

/// The most times that a column is differenced. More only amplifies its rounding noise.
const MAX_ORDER: usize = 3;

/// No length, angle, speed or rate in a stage comes near this, and no product of a few such overflows.
const GREATEST: f32 = 1e5;

pub fn is_sound(number: f32) -> bool {
    (-GREATEST..=GREATEST).contains(&number)
}

/// Column after column, each differenced as often as makes it smallest. Arithmetic wraps, so nothing is lost.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Table {
    orders: Vec<u8>,
    differences: Vec<i32>,
}

impl Table {
    /// The most bytes that a table of this shape takes before compression.
    pub fn limit(columns: usize, rows: usize) -> usize {
        16 + columns * (1 + 5 * rows)
    }

    pub fn push(&mut self, column: impl Iterator<Item = i32>) {
        let start = self.differences.len();
        self.differences.extend(column);
        let column = &mut self.differences[start..];
        let (mut order, mut cost) = (0, bits(column));
        while order < MAX_ORDER.min(column.len()) && cost > 0 {
            difference(&mut column[order..]);
            let new_cost = bits(column);
            if new_cost >= cost {
                accumulate(&mut column[order..]);
                break;
            }
            (order, cost) = (order + 1, new_cost);
        }
        self.orders.push(order as u8);
    }

    /// Takes a `column` whose best `order` is known.
    pub fn push_as(&mut self, order: u8, column: &[i32]) {
        let start = self.differences.len();
        self.differences.extend_from_slice(column);
        (0..order.into()).for_each(|pass| difference(&mut self.differences[start + pass..]));
        self.orders.push(order);
    }

    /// How often each column is differenced.
    pub fn orders(&self) -> &[u8] {
        &self.orders
    }

    /// Keeps their very bits, since a run is simulated again from them.
    pub fn push_floats(&mut self, column: impl Iterator<Item = f32>) {
        self.push(column.map(|number| number.to_bits().cast_signed()));
    }

    /// The floats, column after column, if the table has this shape and all are sound.
    pub fn floats(self, columns: usize, rows: usize) -> Result<Vec<f32>, Fault> {
        let numbers: Vec<f32> = self
            .unpack(columns, rows)?
            .into_iter()
            .map(|bits| f32::from_bits(bits.cast_unsigned()))
            .collect();
        ensure(numbers.iter().copied().all(is_sound), "a number in its stage is out of range")
            .map(|()| numbers)
    }

    /// The numbers, column after column, if the table has this shape.
    pub fn unpack(mut self, columns: usize, rows: usize) -> Result<Vec<i32>, Fault> {
        let fits = self.orders.len() == columns
            && self.differences.len() == columns * rows
            && self.orders.iter().all(|&order| usize::from(order) <= MAX_ORDER.min(rows));
        ensure(fits, "a table has the wrong shape")?;
        for (column, &order) in self.differences.chunks_mut(rows.max(1)).zip(&self.orders) {
            (0..order.into()).rev().for_each(|pass| accumulate(&mut column[pass..]));
        }
        Ok(self.differences)
    }
}

/// Roughly what `numbers` cost once compressed.
fn bits(numbers: &[i32]) -> u64 {
    // A float's exponent tells the length, and any processor finds several at once.
    let length = |&number: &i32| (((number as f32).to_bits() >> 23) & 0xff).saturating_sub(126);
    numbers.chunks(1 << 20).map(|part| u64::from(part.iter().map(length).sum::<u32>())).sum()
}

fn difference(numbers: &mut [i32]) {
    let mut before = 0;
    for number in numbers {
        (*number, before) = (number.wrapping_sub(before), *number);
    }
}

fn accumulate(numbers: &mut [i32]) {
    let mut sum = 0i32;
    for number in numbers {
        sum = sum.wrapping_add(*number);
        *number = sum;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_column_gets_the_order_that_suits_it() {
        let mut table = Table::default();
        table.push((0..60).map(|_| 0));
        table.push((0..60).map(|row| 5000 + row / 20 * 700));
        table.push((0..60).map(|row| 300 * row));
        table.push((0..60).map(|row| 40 * row * row));
        assert_eq!(table.orders, [0, 1, 2, 3]);
        assert!(table.unpack(4, 59).is_err());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn any_numbers_come_back(start: i32, bend: i16, noise in prop::collection::vec(any::<i32>(), 0..40)) {
            let curve = (0..noise.len() as i32).map(|row| start.wrapping_add(row * row * i32::from(bend)));
            let mut table = Table::default();
            table.push(curve.clone());
            table.push(noise.iter().copied());
            prop_assert!(postcard::to_stdvec(&table).unwrap().len() <= Table::limit(2, noise.len()));
            prop_assert_eq!(table.unpack(2, noise.len()).unwrap(), curve.chain(noise).collect::<Vec<_>>());
        }
    }
}
