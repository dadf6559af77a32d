//! Lines that have sizes among their rows, as the input of an online judge does.

use crate::args::{FirstLine, MAX_CELLS, MAX_MAPS};
use crate::{formats::Maps, found::View};

/// Lines of one length that follow one another.
#[derive(Clone, Copy)]
pub struct Run {
    pub len: usize,
    pub count: usize,
    /// That of the first.
    pub line: usize,
    pub is_after_blank: bool,
}

/// The lines that have not been matched yet.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub values: &'a [i32],
    /// Where the next line is in `values`.
    pub first: usize,
    pub runs: &'a [Run],
    /// The length so far of a line that has not ended.
    pub open: usize,
}

pub struct Sized {
    views: Vec<View>,
    pub has_count: bool,
    /// One line with the size, and then one for each row.
    pub is_size_and_rows: bool,
    pub is_in_one_line: bool,
}

impl Sized {
    pub fn maps(self) -> Maps {
        (
            if self.has_count || self.views.len() > 1 {
                "judge input"
            } else {
                "rows under their size"
            },
            self.views,
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Miss {
    /// More lines might have made it fit.
    Short,
    Wrong,
}

type Fit<T> = Result<T, Miss>;

/// How a size is written.
#[derive(Clone, Copy)]
enum Size {
    /// Rows and columns, or the side of a square.
    OnOneLine,
    OnTwoLines,
}

#[derive(Clone, Copy)]
enum Plan {
    One(Size),
    Counted(Size),
    /// Sizes and maps until the end, or until a size of 0.
    Several,
}

/// In the order in which they are believed.
const PLANS: [Plan; 5] = [
    Plan::One(Size::OnOneLine),
    Plan::Counted(Size::OnOneLine),
    Plan::One(Size::OnTwoLines),
    Plan::Counted(Size::OnTwoLines),
    Plan::Several,
];

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: Text<'a>,
    /// How many lines of the first run have been matched.
    used: usize,
}

impl Text<'_> {
    /// The first line as a size, if it is one or two positive numbers.
    pub fn header(&self) -> Option<(usize, usize)> {
        Cursor { text: *self, used: 0 }.size(Size::OnOneLine).ok()
    }

    pub fn may_fit(&self) -> bool {
        PLANS
            .into_iter()
            .any(|plan| Cursor { text: *self, used: 0 }.follow(plan).err() != Some(Miss::Wrong))
    }

    pub fn arranged(&self, first_line: Option<FirstLine>) -> Option<Sized> {
        let is_allowed = |plan: &Plan| match first_line {
            None => true,
            Some(FirstLine::Count) => matches!(plan, Plan::Counted(_)),
            Some(FirstLine::Size) => !matches!(plan, Plan::Counted(_)),
            Some(_) => false,
        };
        let fit = |plan| {
            let views = Cursor { text: *self, used: 0 }.follow(plan).ok()?;
            let lines: usize = self.runs.iter().map(|run| run.count).sum();
            let is_size_and_rows =
                matches!(plan, Plan::One(Size::OnOneLine)) && lines == 1 + views[0].rows;
            Some(Sized {
                views,
                has_count: matches!(plan, Plan::Counted(_)),
                is_size_and_rows,
                is_in_one_line: false,
            })
        };
        let by_lines = PLANS.into_iter().filter(is_allowed).find_map(fit);
        by_lines.or_else(|| self.in_one_line().filter(|_| is_allowed(&PLANS[0])))
    }

    /// A size and then all cells, on the only line.
    fn in_one_line(&self) -> Option<Sized> {
        let ([Run { count: 1, .. }], [a, b, rest @ ..]) = (self.runs, &self.values[self.first..])
        else {
            return None;
        };
        let (a, b) = (usize::try_from(*a).ok()?, usize::try_from(*b).unwrap_or(0));
        let view = match rest.len() {
            len @ 2.. if a.checked_mul(b) == Some(len) => View::new(self.first + 2, a, b),
            len @ 3.. if a.checked_mul(a) == Some(len + 1) => View::new(self.first + 1, a, a),
            _ => return None,
        };
        Some(Sized {
            views: vec![view],
            has_count: false,
            is_size_and_rows: false,
            is_in_one_line: true,
        })
    }
}

impl<'a> Cursor<'a> {
    fn follow(mut self, plan: Plan) -> Fit<Vec<View>> {
        let views = match plan {
            Plan::One(size) => vec![self.map(size, true)?],
            Plan::Counted(size) => (0..self.number()?.min(MAX_MAPS))
                .map(|_| self.map(size, false))
                .collect::<Fit<_>>()?,
            Plan::Several => {
                let mut views = vec![self.map(Size::OnOneLine, false)?];
                while !self.text.runs.is_empty() && !self.take_zeros() && views.len() < MAX_MAPS {
                    views.push(self.map(Size::OnOneLine, false)?);
                }
                views
            }
        };
        let is_over =
            self.text.runs.is_empty() && (self.text.open == 0 || matches!(plan, Plan::Several));
        if is_over { Ok(views) } else { Err(Miss::Wrong) }
    }

    /// Takes `count` lines of `len` values each.
    fn take(&mut self, len: usize, mut count: usize) -> Fit<&'a [i32]> {
        let first = self.text.first;
        while count > 0 {
            let run = match self.text.runs.first() {
                Some(run) if run.len == len => run,
                None if self.text.open <= len => return Err(Miss::Short),
                _ => return Err(Miss::Wrong),
            };
            let taken = count.min(run.count - self.used);
            (count, self.used, self.text.first) =
                (count - taken, self.used + taken, self.text.first + taken * len);
            if self.used == run.count {
                (self.text.runs, self.used) = (&self.text.runs[1..], 0);
            }
        }
        Ok(&self.text.values[first..self.text.first])
    }

    /// The length of the next line, which may have yet to end.
    fn next_len(&self) -> Option<usize> {
        self.text.runs.first().map(|run| run.len)
    }

    fn number(&mut self) -> Fit<usize> {
        positive(self.take(1, 1)?[0])
    }

    fn take_zeros(&mut self) -> bool {
        let mut after = *self;
        let is_zeros = after
            .take(self.next_len().unwrap_or(0), 1)
            .is_ok_and(|line| matches!(line, [0] | [0, 0]));
        let is_end = is_zeros && after.text.runs.is_empty();
        if is_end {
            *self = after;
        }
        is_end
    }

    fn size(&mut self, size: Size) -> Fit<(usize, usize)> {
        match (size, self.next_len()) {
            (Size::OnTwoLines, _) => Ok((self.number()?, self.number()?)),
            (_, Some(1)) => self.number().map(|side| (side, side)),
            _ => self.take(2, 1).and_then(|line| Ok((positive(line[0])?, positive(line[1])?))),
        }
    }

    /// A size and its cells: in rows, all on one line, or one to a line. If it `is_alone`, the size may
    /// have the columns first.
    fn map(&mut self, size: Size, is_alone: bool) -> Fit<View> {
        let line = self.text.runs.first().map(|run| run.line);
        let (a, b) = self.size(size)?;
        let area = a.checked_mul(b).filter(|&area| area <= MAX_CELLS).ok_or(Miss::Wrong)?;
        let (len, rows, cols) = match self.next_len() {
            Some(len) if len == a && len != b && is_alone && matches!(size, Size::OnOneLine) => {
                (a, b, a)
            }
            Some(len) if len == 1 || len == area => (len, a, b),
            Some(_) => (b, a, b),
            None => (area, a, b),
        };
        let first = self.text.first;
        self.take(len, area / len)?;
        Ok(View { line, ..View::new(first, rows, cols) })
    }
}

fn positive(value: i32) -> Fit<usize> {
    usize::try_from(value).ok().filter(|&value| value > 0).ok_or(Miss::Wrong)
}
