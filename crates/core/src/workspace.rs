//! Memory that is not yet written: outputs, and scratch from the caller, the stack or the heap.

use crate::error::{Error, Result};
use crate::{cell::Cell, plan::STACK_SCRATCH, platform, rules::Debt};
use core::mem::MaybeUninit;

/// Room for needs or debts.
pub type Scratch<'a> = &'a mut [MaybeUninit<i64>];

mod sealed {
    pub trait Sealed<T> {}
}

/// What an output or a workspace may consist of: `T` or `MaybeUninit<T>`, and nothing else.
pub trait Slot<T>: sealed::Sealed<T> {}

macro_rules! slots {
    ($($type:ty),*) => {$(
        impl sealed::Sealed<$type> for $type {}
        impl sealed::Sealed<$type> for MaybeUninit<$type> {}
        impl Slot<$type> for $type {}
        impl Slot<$type> for MaybeUninit<$type> {}
    )*};
}
slots!(i64, u8);

/// The same memory, as slots that need not be initialised.
///
/// # Safety
/// Only initialised values are written through the result.
#[inline(always)]
pub unsafe fn writable<T>(slots: &mut [impl Slot<T>]) -> &mut [MaybeUninit<T>] {
    // SAFETY: both kinds of slot have the layout of `T`, and the caller keeps a `T` valid.
    unsafe { core::slice::from_raw_parts_mut(slots.as_mut_ptr().cast(), slots.len()) }
}

/// # Safety
/// Every slot has been written.
#[inline(always)]
pub unsafe fn assume_init<T>(slots: &[MaybeUninit<T>]) -> &[T] {
    // SAFETY: as promised by the caller.
    unsafe { core::slice::from_raw_parts(slots.as_ptr().cast(), slots.len()) }
}

/// The first `len` of `slots`.
#[inline(always)]
pub fn first<T>(slots: &mut [T], len: usize) -> Result<&mut [T]> {
    slots.get_mut(..len).ok_or(Error::BufferTooSmall)
}

/// The same memory, as room for a flag in each byte.
#[inline(always)]
pub fn as_flags(scratch: Scratch<'_>) -> &mut [MaybeUninit<bool>] {
    // SAFETY: neither need be initialised, and whatever is written as a flag is a valid byte of an `i64`.
    unsafe { core::slice::from_raw_parts_mut(scratch.as_mut_ptr().cast(), size_of_val(scratch)) }
}

/// The same room, for integers that are no wider.
#[inline(always)]
pub fn slots_in<T: Cell, Other: Cell>(room: &mut [MaybeUninit<Other>]) -> &mut [MaybeUninit<T>] {
    const { assert!(size_of::<T>() <= size_of::<Other>()) };
    let len = size_of_val(room) / size_of::<T>();
    // SAFETY: they are aligned, and any bits are valid for both.
    unsafe { core::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), len) }
}

/// The same memory, as two 32-bit lanes for each value.
#[inline(always)]
pub fn as_lanes(values: &mut [Debt]) -> &mut [i32] {
    // SAFETY: they are aligned, and any bits are valid for both.
    unsafe { core::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), 2 * values.len()) }
}

/// Runs `work` with room for at least `least` values. From the heap it gets `wanted`.
#[inline(always)]
pub fn with_scratch<T>(
    workspace: Option<Scratch>,
    least: usize,
    wanted: usize,
    work: &mut impl FnMut(Scratch) -> Result<T>,
) -> Result<T> {
    // Its frame is apart, so that other calls have that much more stack.
    #[inline(never)]
    fn on_stack<T>(work: &mut impl FnMut(Scratch) -> T) -> T {
        work(&mut [MaybeUninit::uninit(); STACK_SCRATCH])
    }
    match workspace {
        Some(workspace) if workspace.len() < least => Err(Error::BufferTooSmall),
        Some(workspace) => work(workspace),
        None if least <= STACK_SCRATCH => on_stack(work),
        None => work(Heap::new(wanted)?.scratch()),
    }
}

/// Writes `values` to `slots` until either ends, and returns the slots written.
#[inline(always)]
pub fn init<T>(slots: &mut [MaybeUninit<T>], values: impl Iterator<Item = T>) -> &mut [T] {
    let mut len = 0;
    for (slot, value) in slots.iter_mut().zip(values) {
        slot.write(value);
        len += 1;
    }
    // SAFETY: so many slots have just been written.
    unsafe { core::slice::from_raw_parts_mut(slots.as_mut_ptr().cast(), len) }
}

#[inline(always)]
pub fn fill<T: Copy>(slots: &mut [MaybeUninit<T>], value: T) -> &mut [T] {
    init(slots, (0..slots.len()).map(|_| value))
}

/// `fill` with 0, by the system's own code for that.
#[inline(always)]
pub fn zeros<T: Cell>(slots: &mut [MaybeUninit<T>]) -> &mut [T] {
    let (start, len) = (slots.as_mut_ptr().cast::<T>(), slots.len());
    // SAFETY: the slots are ours, and bytes of 0 are a valid integer.
    unsafe {
        start.write_bytes(0, len);
        core::slice::from_raw_parts_mut(start, len)
    }
}

#[cfg_attr(not(target_os = "none"), inline(never))]
#[cfg_attr(target_os = "none", inline(always))]
pub fn dead_edge(slots: Scratch<'_>) -> &mut [Debt] {
    Debt::slice(fill(slots, Debt::DEAD.0))
}

/// A copy of the start of an edge. An empty `source` stands for one that is dead throughout.
#[inline(never)]
pub fn edge_from<'a>(slots: Scratch<'a>, source: &[Debt]) -> &'a mut [Debt] {
    match source {
        [] => dead_edge(slots),
        _ => Debt::slice(init(slots, source.iter().map(|debt| debt.0))),
    }
}

/// The edge below a whole map. The only way out is under the last cell, with the debt `exit`.
#[inline(always)]
pub fn exit_edge(slots: Scratch<'_>, exit: Debt) -> &mut [Debt] {
    let edge = dead_edge(slots);
    edge[edge.len() - 1] = exit;
    edge
}

struct Heap(*mut [MaybeUninit<i64>]);

impl Heap {
    fn new(len: usize) -> Result<Self> {
        let layout = core::alloc::Layout::array::<i64>(len).or(Err(Error::OutOfMemory))?;
        let block = platform::allocate(layout.size()).ok_or(Error::OutOfMemory)?;
        Ok(Self(core::ptr::slice_from_raw_parts_mut(block.as_ptr().cast(), len)))
    }

    fn scratch(&mut self) -> Scratch<'_> {
        // SAFETY: the block is ours until `drop`, and `allocate` aligns it for `i64`.
        unsafe { &mut *self.0 }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: the block came from `allocate`, and no borrow of it outlives `self`.
        unsafe { platform::release(self.0.cast()) }
    }
}
