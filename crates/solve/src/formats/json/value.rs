//! Reads one JSON value, and keeps of it only what could describe a map.

use super::{Findings, editors, sized};
use crate::fault::{Fault, Result, excerpt, fault};
use crate::formats::Context;
use crate::{found::View, number};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// An object with more fields is a table of something else, and the rest are not kept.
const MOST_FIELDS: usize = 200;

pub enum Value {
    Number(f64),
    Text(String),
    Flag(bool),
    List(Flat),
    Rows(View),
    /// An object that states a size.
    Size(usize, usize),
    Other,
}

/// A list with no list in it. Its numbers are in the cells.
#[derive(Clone)]
pub struct Flat {
    pub key: String,
    pub first: usize,
    pub len: usize,
    has_numbers: bool,
    /// The first item that is no cell, and the first that is not even a tile number.
    pub no_cell: Option<Fault>,
    pub no_tile: Option<Fault>,
}

pub struct Object {
    fields: Vec<(String, Value)>,
    /// How long the lists of `Findings` were when it began.
    pub layers_before: usize,
    pub nested_before: usize,
    pub flat_before: usize,
}

impl Object {
    /// The first of these fields that it has, in any case.
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        let find = |key: &&str| self.fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        keys.iter().find_map(find).map(|(_, value)| value)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        match self.get(&[key])? {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A whole number that is not negative.
    pub fn count(&self, keys: &[&str]) -> Option<usize> {
        let number = match self.get(keys)? {
            Value::Number(number) => *number,
            Value::Text(text) => text.parse().ok()?,
            _ => return None,
        };
        (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
    }
}

pub struct Parser<'p, 'c> {
    pub context: &'p mut Context<'c>,
    pub findings: &'p mut Findings,
    /// The nearest key above the value.
    pub key: &'p str,
}

impl<'c> Parser<'_, 'c> {
    fn inner<'p>(&'p mut self, key: &'p str) -> Parser<'p, 'c> {
        Parser { context: self.context, findings: self.findings, key }
    }

    /// Stops the parser at a fault, which its own errors cannot carry.
    fn check<T, E: de::Error>(&mut self, result: Result<T>) -> std::result::Result<T, E> {
        result.map_err(|fault| {
            self.findings.fault = Some(fault);
            E::custom("stopped")
        })
    }

    fn push(&mut self, flat: &mut Flat, item: &Value) -> Result {
        let cell = match item {
            Value::Number(value) => number::of_float(*value),
            Value::Text(text) => number::of_text(text.trim().as_bytes(), Default::default()),
            _ => Err(number::NOT_A_NUMBER),
        };
        flat.len += 1;
        flat.has_numbers |= cell.is_ok() || matches!(item, Value::Number(_));
        let why = match cell {
            Ok(cell) => return self.context.cells.push(cell),
            Err(why) => why,
        };
        let (shown, tile) = match item {
            Value::Number(value) => (
                value.to_string(),
                u32::try_from(*value as i64).ok().filter(|_| value.fract() == 0.0),
            ),
            Value::Text(text) => (excerpt(text), None),
            Value::Flag(flag) => (flag.to_string(), None),
            _ => ("null".into(), None),
        };
        if let Some(entry) = self.context.legend.word(&shown) {
            return self.context.cells.push_entry(entry);
        }
        let fault = || fault!("\"{shown}\" in \"{}\" {why}", excerpt(&flat.key));
        flat.no_cell.get_or_insert_with(fault);
        match tile {
            Some(tile) => self.context.cells.push(tile as i32),
            None => {
                flat.no_tile.get_or_insert_with(fault);
                Ok(())
            }
        }
    }
}

impl<'de> DeserializeSeed<'de> for Parser<'_, '_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(
        self,
        json: D,
    ) -> std::result::Result<Value, D::Error> {
        json.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($($value:ident: $type:ty)?) => $result:expr;)*) => {$(
        fn $method<E>(self $(, $value: $type)?) -> std::result::Result<Value, E> {
            Ok($result)
        }
    )*};
}

impl<'de> Visitor<'de> for Parser<'_, '_> {
    type Value = Value;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("any value")
    }

    // Any integer that these round is far out of range.
    scalars! {
        visit_i64(value: i64) => Value::Number(value as f64);
        visit_u64(value: u64) => Value::Number(value as f64);
        visit_f64(value: f64) => Value::Number(value);
        visit_str(value: &str) => Value::Text(value.into());
        visit_bool(value: bool) => Value::Flag(value);
        visit_unit() => Value::Other;
    }

    fn visit_seq<A: SeqAccess<'de>>(
        mut self,
        mut items: A,
    ) -> std::result::Result<Value, A::Error> {
        let (key, first) = (self.key, self.context.cells.len());
        let mut flat = Flat {
            key: key.into(),
            first,
            len: 0,
            has_numbers: false,
            no_cell: None,
            no_tile: None,
        };
        let (mut rows, mut cols, mut is_even, mut has_numbers) = (0, 0, true, false);
        let found_before = self.findings.len();
        while let Some(item) = items.next_element_seed(self.inner(key))? {
            match &item {
                Value::List(row) => {
                    is_even &= row.no_cell.is_none() && (rows == 0 || row.len == cols);
                    has_numbers |= row.has_numbers;
                    (rows, cols) = (rows + 1, row.len);
                }
                Value::Rows(_) => (is_even, has_numbers) = (false, true),
                _ => {
                    let pushed = self.push(&mut flat, &item);
                    self.check(pushed)?;
                }
            }
            // What can be no map earns the file no more bytes.
            if (!is_even || flat.no_tile.is_some()) && self.findings.len() == found_before {
                self.context.cells.truncate(first);
            }
        }
        if !has_numbers {
            return Ok(if rows == 0 { Value::List(flat) } else { Value::Other });
        }
        if is_even && flat.len == 0 {
            return Ok(Value::Rows(View {
                layer: Some(key.into()),
                ..View::new(first, rows, cols)
            }));
        }
        self.findings.has_broken_rows = true;
        Ok(Value::Other)
    }

    fn visit_map<A: MapAccess<'de>>(
        mut self,
        mut fields: A,
    ) -> std::result::Result<Value, A::Error> {
        let Findings { layers, nested, flat, .. } = &*self.findings;
        let mut object = Object {
            fields: Vec::new(),
            layers_before: layers.len(),
            nested_before: nested.len(),
            flat_before: flat.len(),
        };
        while let Some(key) = fields.next_key::<String>()? {
            self.findings.editor = self.findings.editor.or(editors::of_key(&key));
            if self.findings.editor.is_some() && editors::has_no_map(&key) {
                fields.next_value::<IgnoredAny>()?;
                continue;
            }
            let value = fields.next_value_seed(self.inner(&key))?;
            let noted = sized::note(self.findings, &key, &value);
            self.check(noted)?;
            if object.fields.len() < MOST_FIELDS {
                object.fields.push((key, value));
            }
        }
        let value = editors::judge(self.context, self.findings, &object).and_then(|()| match self
            .findings
            .editor
        {
            Some(_) => Ok(Value::Other),
            None => sized::judge(self.context, self.findings, &object),
        });
        self.check(value)
    }
}
