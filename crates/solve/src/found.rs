//! The maps that a file holds.

use crate::args::MAX_MAPS;
use crate::fault::{Fault, Result, excerpt, refuse};
use dungeon_core::{Cell, Map};
use memmap2::Mmap;

pub enum Storage {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    /// Native, aligned integers of `cell_size` bytes, from the byte `start` to the end.
    Mapped {
        bytes: Mmap,
        start: usize,
        cell_size: usize,
    },
}

/// Evaluates `$body` with `$cells` as a slice of the storage's type.
macro_rules! with_slice {
    ($storage:expr, $cells:ident => $body:expr) => {
        match $storage {
            Storage::Narrow($cells) => $body,
            Storage::Wide($cells) => $body,
            Storage::Mapped { bytes, start, cell_size } => {
                with_slice!(@sizes &bytes[*start..], cell_size, $cells => $body, 1 i8, 2 i16, 4 i32, _ i64)
            }
        }
    };
    (@sizes $bytes:expr, $size:expr, $cells:ident => $body:expr, $($pattern:tt $type:ty),*) => {
        match $size {$(
            $pattern => {
                let $cells: &[$type] = bytemuck::cast_slice($bytes);
                $body
            }
        )*}
    };
}

/// Where a map lies in the storage, and in the file.
#[derive(Clone, Debug)]
pub struct View {
    pub first: usize,
    pub rows: usize,
    pub cols: usize,
    /// In cells, from one row to the next and from one column to the next.
    pub strides: [usize; 2],
    /// What `--layer` calls it.
    pub layer: Option<String>,
    pub level: Option<String>,
    pub line: Option<usize>,
}

impl View {
    /// Cells in reading order.
    pub fn new(first: usize, rows: usize, cols: usize) -> Self {
        Self { first, rows, cols, strides: [cols, 1], layer: None, level: None, line: None }
    }

    pub fn transposed(self) -> Self {
        let strides = [self.strides[1], self.strides[0]];
        Self { rows: self.cols, cols: self.rows, strides, ..self }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows * self.cols
    }

    /// The same cells in the shape that `--shape` gives, if it does.
    pub fn reshaped(self, shape: Option<(usize, usize)>) -> Result<Self> {
        match shape {
            Some((rows, cols)) if rows.checked_mul(cols) == Some(self.len()) => {
                Ok(Self { rows, cols, strides: [cols, 1], ..self })
            }
            Some((rows, cols)) => {
                refuse!("--shape says {rows} x {cols}, but there are {} cells", self.len())
            }
            None => Ok(self),
        }
    }
}

pub fn check_count(maps: usize) -> Result {
    if maps > MAX_MAPS {
        refuse!("the file is over the limit of {MAX_MAPS} maps or lists");
    }
    Ok(())
}

/// Keeps the maps of one layer: the `wanted` one, or else the only one.
pub fn of_one_layer(mut views: Vec<View>, wanted: Option<&str>) -> Result<Vec<View>> {
    let mut names: Vec<&str> = Vec::new();
    for name in views.iter().map(|view| view.layer.as_deref().unwrap_or("")) {
        if !names.contains(&name) && names.len() < 40 {
            names.push(name);
        }
    }
    let quoted: Vec<_> = names.iter().map(|name| format!("\"{}\"", excerpt(name))).collect();
    let list = quoted.join(", ");
    match wanted {
        None if names.len() > 1 => {
            let second = views.iter().find(|view| view.layer != views[0].layer);
            let message = format!(
                "there is a second map under another name: pick one of {list} with --layer NAME"
            );
            Err(Fault { line: second.and_then(|view| view.line), message })
        }
        None => Ok(views),
        Some(wanted) => {
            let has_names = names != [""];
            views.retain(|view| view.layer.as_deref().unwrap_or("") == wanted);
            match (views.is_empty(), has_names) {
                (true, true) => refuse!("there is no layer \"{wanted}\", only {list}"),
                (true, false) => refuse!("there is no layer \"{wanted}\": this file names none"),
                (false, _) => Ok(views),
            }
        }
    }
}

pub struct Found {
    pub format: &'static str,
    pub storage: Storage,
    /// Whether the lowest value of the storage's type is a wall.
    pub has_walls: bool,
    /// At least one.
    pub views: Vec<View>,
    pub warnings: Vec<Fault>,
}

impl Found {
    pub fn map(&self, view: &View) -> dungeon_core::Result<Map<'_>> {
        let (shape, strides) = ([view.rows, view.cols], view.strides.map(|stride| stride as isize));
        with_slice!(&self.storage, cells => Map::strided(cells, view.first, shape, strides))
    }

    /// Nothing for a wall.
    pub fn cell(&self, view: &View, row: usize, col: usize) -> Option<i64> {
        fn value<T: Cell>(cell: T, has_walls: bool) -> Option<i64> {
            (!has_walls || cell.into() != T::WALL.into()).then(|| cell.into())
        }
        let index = view.first + row * view.strides[0] + col * view.strides[1];
        with_slice!(&self.storage, cells => value(cells[index], self.has_walls))
    }

    pub fn walls(&self, view: &View) -> usize {
        let in_row =
            |row| (0..view.cols).filter(|&col| self.cell(view, row, col).is_none()).count();
        if self.has_walls { (0..view.rows).map(in_row).sum() } else { 0 }
    }
}
