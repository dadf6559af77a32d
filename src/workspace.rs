//! Scratch memory from the caller, the stack or the heap.

use crate::error::{Error, Result};
use crate::platform::{self, HOSTED};
use core::mem::MaybeUninit;

/// Room for debts, not yet written.
pub type Scratch<'a> = &'a mut [MaybeUninit<i64>];

/// How many debts fit on the stack.
pub const ON_STACK: usize = if HOSTED { 256 } else { 64 };

/// The bytes that hold `debts` values at any alignment, or `usize::MAX`.
pub fn bytes(debts: usize) -> usize {
    debts.saturating_mul(8).saturating_add(7)
}

/// Runs `work` with room for `len` debts. A `workspace` has been checked to be large enough.
#[inline(always)]
pub fn with_scratch<T>(
    workspace: Option<Scratch>,
    len: usize,
    work: impl FnOnce(Scratch) -> Result<T>,
) -> Result<T> {
    let mut stack = [MaybeUninit::uninit(); ON_STACK];
    let mut heap;
    let scratch = match workspace {
        Some(workspace) => workspace,
        None if len <= ON_STACK => &mut stack,
        None => {
            heap = Heap::new(len)?;
            heap.scratch()
        }
    };
    work(&mut scratch[..len])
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

/// Stack space for vectors. An array cannot have a length that depends on their width.
#[repr(C, align(64))]
pub struct Room<const BYTES: usize>([MaybeUninit<u8>; BYTES]);

impl<const BYTES: usize> Room<BYTES> {
    pub const EMPTY: Self = Self([MaybeUninit::uninit(); BYTES]);

    #[inline(always)]
    pub fn slots<T>(&mut self) -> &mut [MaybeUninit<T>] {
        const { assert!(align_of::<T>() <= 64) };
        // SAFETY: so many fit, they are aligned, and they need not be initialised.
        unsafe {
            core::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), BYTES / size_of::<T>())
        }
    }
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
