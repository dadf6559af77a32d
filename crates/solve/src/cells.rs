//! Every number that a file has yielded, in one array of four bytes each. A map is a view of it.

use crate::fault::{Result, fault, refuse};
use crate::found::Storage;
use crate::legend::{Entry, Legend};
use crate::source::Budget;
use std::rc::Rc;

pub struct Cells {
    values: Vec<i32>,
    /// A bit for each value that came from an `Entry`. Among those, `i32::MIN` is a wall.
    entries: Vec<u64>,
    limit: usize,
    budget: Rc<Budget>,
}

impl Cells {
    pub fn new(limit: usize, budget: Rc<Budget>) -> Self {
        Self { values: Vec::new(), entries: Vec::new(), limit, budget }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn values(&self) -> &[i32] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [i32] {
        &mut self.values
    }

    /// The cells of a map whose size a file states, if that is within the limit.
    pub fn area(&self, rows: usize, cols: usize) -> Result<usize> {
        match rows.checked_mul(cols) {
            Some(0) => refuse!("the size {rows} x {cols} is empty"),
            Some(area) if area <= self.limit => Ok(area),
            _ => refuse!("the size {rows} x {cols} is over the limit of {} cells", self.limit),
        }
    }

    #[inline]
    pub fn push(&mut self, value: i32) -> Result {
        if self.values.len() == self.values.capacity() {
            self.grow()?;
        }
        self.values.push(value);
        Ok(())
    }

    /// By an eighth, so that a cell never takes five bytes.
    #[cold]
    fn grow(&mut self) -> Result {
        let more = (self.len() / 8 + 4096).min(self.limit.saturating_sub(self.len()));
        if more == 0 {
            refuse!("the file is over the limit of {} cells", self.limit);
        }
        self.values.try_reserve_exact(more).or(Err(fault!("out of memory")))?;
        self.budget.allow_for(self.values.capacity());
        Ok(())
    }

    pub fn push_entry(&mut self, entry: Entry) -> Result {
        let index = self.len();
        self.push(stored(entry))?;
        self.entries.resize(index / 64 + 1, 0);
        self.entries[index / 64] |= 1 << (index % 64);
        Ok(())
    }

    /// Forgets the values from `len` on.
    pub fn truncate(&mut self, len: usize) {
        self.values.truncate(len);
        self.entries.truncate(len / 64 + 1);
        if let Some(bits) = self.entries.get_mut(len / 64) {
            *bits &= (1 << (len % 64)) - 1;
        }
    }

    /// Applies the legend's numbers, and says whether the storage's lowest value is a wall.
    pub fn finish(self, legend: &Legend) -> Result<(Storage, bool)> {
        let Self { mut values, entries, .. } = self;
        if entries.is_empty() && legend.numbers().is_empty() {
            return Ok((Storage::Narrow(values), false));
        }
        let is_entry = |index: usize| {
            entries.get(index / 64).is_some_and(|bits| bits >> (index % 64) & 1 == 1)
        };
        let mut real_lowest = Vec::new();
        for (index, value) in values.iter_mut().enumerate().filter(|&(index, _)| !is_entry(index)) {
            match legend.numbers().get(value) {
                Some(&entry) => *value = stored(entry),
                None if *value == i32::MIN => real_lowest.push(index),
                None => {}
            }
        }
        if real_lowest.is_empty() {
            return Ok((Storage::Narrow(values), true));
        }
        // The lowest `i32` is a cell here, so walls need a wider type.
        let mut wide = Vec::new();
        wide.try_reserve_exact(values.len()).or(Err(fault!("out of memory")))?;
        wide.extend(
            values.iter().map(|&value| if value == i32::MIN { i64::MIN } else { value.into() }),
        );
        real_lowest.into_iter().for_each(|index| wide[index] = i32::MIN.into());
        Ok((Storage::Wide(wide), true))
    }
}

fn stored(entry: Entry) -> i32 {
    match entry {
        Entry::Wall => i32::MIN,
        Entry::Value(value) => value,
    }
}
