//! Slow, obvious solutions that share no code with the library.

pub const NO_WAY: i64 = i64::MAX;

/// A map and its rules. `None` is a wall.
#[derive(Clone, Debug)]
pub struct Level {
    pub rows: usize,
    pub cols: usize,
    pub cells: Vec<Option<i32>>,
    /// 0 means no cap.
    pub max_hp: i64,
}

impl Level {
    pub fn at(&self, row: usize, col: usize) -> Option<i128> {
        self.cells[row * self.cols + col].map(i128::from)
    }

    fn cap(&self) -> i128 {
        if self.max_hp == 0 { i128::MAX } else { self.max_hp.into() }
    }

    /// The edge below a whole map.
    pub fn exit(&self) -> Vec<i64> {
        (0..self.cols).map(|col| if col + 1 == self.cols { 1 } else { NO_WAY }).collect()
    }

    /// The table of needs above the edge `below`, in 128 bits.
    pub fn table_above(&self, below: &[i64]) -> Vec<i64> {
        let finite =
            |need: i64| Some(i128::from(need)).filter(|&n| need != NO_WAY && n <= self.cap());
        let mut table = vec![NO_WAY; self.rows * self.cols];
        table.extend(below);
        for row in (0..self.rows).rev() {
            for col in (0..self.cols).rev() {
                let index = row * self.cols + col;
                let beside = if col + 1 < self.cols { table[index + 1] } else { NO_WAY };
                let next = finite(beside.min(table[index + self.cols]));
                let need = next.zip(self.at(row, col)).map(|(next, cell)| (next - cell).max(1));
                table[index] =
                    need.filter(|&n| n <= self.cap()).map_or(NO_WAY, |n| n.try_into().unwrap());
            }
        }
        table.truncate(self.rows * self.cols);
        table
    }

    pub fn table(&self) -> Vec<i64> {
        self.table_above(&self.exit())
    }

    /// The most HP after each cell below the edge `above`, in 128 bits.
    pub fn reach_below(&self, above: &[i64]) -> Vec<i64> {
        let mut hp = above.to_vec();
        for index in 0..self.rows * self.cols {
            let beside = if index % self.cols > 0 { hp[hp.len() - 1] } else { 0 };
            let before = i128::from(beside.max(hp[index])).min(self.cap());
            let after = self.cells[index]
                .filter(|_| before > 0)
                .map_or(0, |cell| before + i128::from(cell));
            hp.push(after.clamp(0, self.cap()).try_into().unwrap());
        }
        hp.split_off(self.cols)
    }

    /// The edge above a whole map.
    pub fn entrance(&self, start_hp: i64) -> Vec<i64> {
        (0..self.cols).map(|col| if col == 0 { start_hp } else { 0 }).collect()
    }

    /// The index of each cell that he gets through on this route, and his HP after it.
    pub fn play(&self, moves: &str, start: i64) -> Vec<(usize, i64)> {
        let (mut index, mut hp) = (0, i128::from(start).min(self.cap()));
        let step = |step| {
            index += match step {
                'D' => self.cols,
                'R' => 1,
                _ => 0,
            };
            hp = (hp + i128::from(self.cells[index]?)).min(self.cap());
            (hp >= 1).then(|| (index, hp.try_into().unwrap()))
        };
        " ".chars().chain(moves.chars()).map_while(step).collect()
    }

    /// The route that steps to the smaller need, and right on a tie.
    pub fn route(&self, table: &[i64]) -> String {
        let (mut row, mut col, mut moves) = (0, 0, String::new());
        while (row + 1, col + 1) != (self.rows, self.cols) {
            let index = row * self.cols + col;
            if row + 1 == self.rows
                || (col + 1 < self.cols && table[index + 1] <= table[index + self.cols])
            {
                col += 1;
                moves.push('R');
            } else {
                row += 1;
                moves.push('D');
            }
        }
        moves
    }

    /// The largest sum, by a forward pass.
    pub fn gain(&self) -> Option<i64> {
        let mut best = vec![None; self.cols];
        best[0] = Some(0);
        for row in 0..self.rows {
            for col in 0..self.cols {
                let from = best[col].max(if col > 0 { best[col - 1] } else { None });
                best[col] = from.zip(self.at(row, col)).map(|(sum, cell)| sum + cell);
            }
        }
        best[self.cols - 1].map(|sum| sum.try_into().unwrap())
    }

    /// The need by plain recursion.
    pub fn recursive(&self, row: usize, col: usize) -> Option<i128> {
        if row == self.rows || col == self.cols {
            return ((row, col + 1) == (self.rows, self.cols)).then_some(1);
        }
        let next = [self.recursive(row + 1, col), self.recursive(row, col + 1)]
            .into_iter()
            .flatten()
            .min()?;
        Some((next - self.at(row, col)?).max(1)).filter(|&need| need <= self.cap())
    }

    pub fn survives(&self, moves: &str, start: i64) -> bool {
        let last = self.play(moves, start).last().map(|&(index, _)| index);
        (1..=self.cap()).contains(&start.into()) && last == Some(self.cells.len() - 1)
    }

    pub fn all_routes(&self) -> Vec<String> {
        let steps = self.rows + self.cols - 2;
        (0u32..1 << steps)
            .filter(|downs| downs.count_ones() as usize == self.rows - 1)
            .map(|downs| (0..steps).map(|i| if downs >> i & 1 == 1 { 'D' } else { 'R' }).collect())
            .collect()
    }
}
