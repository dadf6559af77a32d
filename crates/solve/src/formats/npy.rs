//! NumPy's `.npy` files. Three dimensions are a stack of maps, and one is a row.

use super::{Context, Maps};
use crate::fault::{Result, fault, refuse};
use crate::found::{Storage, View, check_count};
use crate::{legend::Entry, number};
use memmap2::Mmap;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::fs::File;
use std::io::{self, BufReader, Read};

pub fn is_npy(head: &[u8]) -> bool {
    head.starts_with(b"\x93NUMPY")
}

struct Layout {
    /// The length of the header.
    start: usize,
    kind: TypeChar,
    size: usize,
    is_big_endian: bool,
    views: Vec<View>,
}

/// If the cells can stay in `file`, this sets `mapped` to them, and whether they have walls.
pub fn read(
    context: &mut Context,
    head: &[u8],
    input: impl Read,
    file: Option<&File>,
    mapped: &mut Option<(Storage, bool)>,
) -> Result<Maps> {
    let layout = layout(context, head)?;
    let Layout { start, kind, size, .. } = layout;
    let count = layout.views.len() * layout.views[0].len();
    let wrong_length =
        |how| fault!("the file is {how} than the {count} cells that its header states");

    let is_native = size == 1 || layout.is_big_endian == cfg!(target_endian = "big");
    let wall = i32::try_from(i64::MIN >> (64 - 8 * size)).ok();
    let numbers = context.legend.numbers();
    let keeps_values =
        numbers.iter().all(|(&key, &entry)| Some(key) == wall && entry == Entry::Wall);
    if kind == TypeChar::Int && is_native && start % size == 0 && keeps_values
        // SAFETY: as for any program that maps a file, nothing may change it meanwhile. The manual says so.
        && let Some(Ok(bytes)) = file.map(|file| unsafe { Mmap::map(file) })
    {
        let expected = start as u64 + count as u64 * size as u64;
        if bytes.len() as u64 != expected {
            return Err(wrong_length(if (bytes.len() as u64) < expected {
                "shorter"
            } else {
                "longer"
            }));
        }
        *mapped = Some((Storage::Mapped { bytes, start, cell_size: size }, !numbers.is_empty()));
        return Ok(("NumPy array", layout.views));
    }

    let mut input = BufReader::with_capacity(1 << 16, input);
    io::copy(&mut input.by_ref().take(start as u64), &mut io::sink())?;
    for _ in 0..count {
        let mut bytes = [0; 8];
        input.read_exact(&mut bytes[..size]).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => wrong_length("shorter"),
            _ => error.into(),
        })?;
        if layout.is_big_endian {
            bytes[..size].reverse();
        }
        push(context, kind, size, u64::from_le_bytes(bytes))?;
    }
    if input.read(&mut [0])? > 0 {
        return Err(wrong_length("longer"));
    }
    Ok(("NumPy array", layout.views))
}

fn push(context: &mut Context, kind: TypeChar, size: usize, bits: u64) -> Result {
    let spare = 64 - 8 * size;
    let value = match (kind, size) {
        (TypeChar::Float, 4) => f32::from_bits(bits as u32).into(),
        (TypeChar::Float, _) => f64::from_bits(bits),
        // Any integer that this rounds is far out of range.
        (TypeChar::Int, _) => ((bits << spare) as i64 >> spare) as f64,
        _ => bits as f64,
    };
    match (number::of_float(value), context.legend.word("nan")) {
        (Ok(cell), _) => context.cells.push(cell),
        (_, Some(entry)) if value.is_nan() => context.cells.push_entry(entry),
        _ if value.is_nan() => {
            refuse!("a cell is NaN: if that means no data, pass --legend nan=wall")
        }
        (Err(why), _) => refuse!("the cell {value:?} {why}"),
    }
}

fn layout(context: &mut Context, head: &[u8]) -> Result<Layout> {
    let start = match *head {
        [_, _, _, _, _, _, 1, _, a, b, ..] => 10 + usize::from(u16::from_le_bytes([a, b])),
        [_, _, _, _, _, _, _, _, a, b, 0, 0, ..] => 12 + usize::from(u16::from_le_bytes([a, b])),
        _ => usize::MAX,
    };
    let Some(text) = head.get(..start) else {
        refuse!("the .npy header is cut short, or too long")
    };
    // The parser's time and stack grow with the nesting, and its product of the sides is unchecked.
    let is_simple = text.iter().skip(10).filter(|byte| b"([{".contains(byte)).count() <= 2;
    let digits = text.iter().skip(10).filter(|byte| byte.is_ascii_digit()).count();
    if !is_simple {
        refuse!("this array has named fields, and a map has one number in each cell");
    } else if digits > 20 {
        refuse!("the header's shape is over the limit of {} cells", context.reading.max_cells);
    }
    let header = NpyHeader::from_reader(text)
        .map_err(|error| fault!("the .npy header is damaged: {error}"))?;
    let DType::Plain(code) = header.dtype() else {
        refuse!("this array's cells are no plain numbers")
    };
    let (kind, size) = (code.type_char(), code.size_field() as usize);
    match (kind, size) {
        (TypeChar::Int | TypeChar::Uint, 1 | 2 | 4 | 8)
        | (TypeChar::Float, 4 | 8)
        | (TypeChar::Bool, 1) => {}
        _ => refuse!("the type {code} is not read: save the array after astype(numpy.int32)"),
    }

    let shape: Vec<_> =
        header.shape().iter().map(|&side| usize::try_from(side).unwrap_or(usize::MAX)).collect();
    let (count, rows, cols) = match shape[..] {
        [cols] => (1, 1, cols),
        [rows, cols] => (1, rows, cols),
        [count, rows, cols] => (count, rows, cols),
        _ => refuse!("this array has {} dimensions, and a map has two", shape.len()),
    };
    let area = context.cells.area(rows, cols)?;
    context.cells.area(count, area)?;
    check_count(count)?;
    if shape.len() == 3 && cols <= 4 && count.min(rows) > 4 {
        let advice = "if the last axis is a channel, save one channel";
        context
            .warnings
            .push(fault!("this array was read as {count} maps of {rows} x {cols}: {advice}"));
    }
    let view = |index: usize| match header.order() {
        _ if shape.len() == 1 => View::new(0, 1, cols).reshaped(context.reading.shape),
        Order::C => Ok(View::new(index * area, rows, cols)),
        Order::Fortran => {
            Ok(View { strides: [count, count * rows], ..View::new(index, rows, cols) })
        }
    };
    let views = (0..count).map(view).collect::<Result<_>>()?;
    Ok(Layout { start, kind, size, is_big_endian: code.endianness() == Endianness::Big, views })
}
