//! What the words around a map say of it.

use super::lexer::{Kind, Token};
use crate::stated::{COLS, HEIGHT, ROWS, Stated, WIDTH};

const SIZE: &[&str] = &["size", "shape", "dimensions", "dims"];
/// Calls whose arguments are columns.
const BY_COLUMNS: &[&str] =
    &["cbind", "data.frame", "hcat", "np.column_stack", "numpy.column_stack", "np.c_"];

#[derive(Default)]
pub struct Notes {
    /// The last word, until a number or the end of a line follows it.
    word: Option<Token>,
    /// What the next brackets are assigned to.
    pub name: Option<String>,
    pub is_by_columns: bool,
    pub is_transposed: bool,
    /// The first number after each of `ROWS`, `COLS`, `HEIGHT` and `WIDTH`.
    sides: [Option<usize>; 4],
    pair: Vec<usize>,
    /// Whether there are numbers that are in no list.
    pub has_strays: bool,
}

impl Notes {
    /// Takes a token that is no cell.
    pub fn see(&mut self, token: &Token) {
        let follows = |words| self.word.is_some_and(|word| word.is_one_of(words));
        match token.kind {
            Kind::Word => {
                self.is_by_columns |= token.is_one_of(BY_COLUMNS);
                self.is_transposed |= token.is_one_of(&[".T", ".transpose"]);
                self.word = Some(*token);
            }
            Kind::Assign => self.name = self.word.map(|word| word.text()),
            Kind::Number => {
                let value = usize::try_from(token.value).ok();
                let side = [ROWS, COLS, HEIGHT, WIDTH].into_iter().position(follows);
                if follows(SIZE) && self.pair.len() < 2 {
                    self.pair.extend(value);
                } else {
                    self.word = None;
                }
                if let Some(side) = side {
                    self.sides[side] = self.sides[side].or(value);
                }
                self.has_strays = true;
            }
            Kind::BadNumber => {
                let text = token.text();
                if let Some((a, b)) =
                    text.split_once('x').filter(|_| follows(SIZE) && self.pair.is_empty())
                {
                    self.pair.extend([a, b].iter().flat_map(|side| side.parse::<usize>()));
                }
                self.has_strays = true;
            }
            Kind::Newline => {
                self.word = None;
                self.pair.truncate(self.pair.len() & !1);
            }
            _ => {}
        }
    }

    /// Takes a list as the size, if its name says so.
    pub fn takes_as_size(&mut self, name: Option<&str>, values: &[i32]) -> bool {
        let is_size = values.len() == 2
            && name.is_some_and(|name| SIZE.iter().any(|size| name.eq_ignore_ascii_case(size)));
        if is_size {
            self.pair = values.iter().flat_map(|&side| usize::try_from(side)).collect();
        }
        is_size
    }

    pub fn stated(&self) -> Option<Stated> {
        let [rows, cols, height, width] = self.sides;
        let pair = self.pair.first().copied().zip(self.pair.get(1).copied());
        (rows.zip(cols).map(Stated::in_cells))
            .or(height.zip(width).map(Stated::in_pixels_or_cells))
            .or(pair.map(Stated::either_way_round))
    }
}
