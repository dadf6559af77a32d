//! What the numbers, words or characters of a file stand for.

use std::{collections::BTreeMap, str::FromStr};

/// A cell that no legend will change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Wall,
    /// Never `i32::MIN`.
    Value(i32),
}

/// The value of one `--legend`.
#[derive(Clone)]
pub struct Entries(Vec<(String, Entry)>);

impl Entries {
    pub fn wall(value: i32) -> Self {
        Self(vec![(value.to_string(), Entry::Wall)])
    }
}

impl FromStr for Entries {
    type Err = String;

    fn from_str(mut text: &str) -> Result<Self, String> {
        let mut entries = Vec::new();
        // A key has at least one character, so it can be a comma or an equals sign.
        while let Some(first) = text.chars().next().map(char::len_utf8) {
            let Some(end) = text[first..].find('=').map(|at| first + at) else {
                return Err("expected entries such as 1=wall,2=-5".into());
            };
            let (key, rest) = (&text[..end], &text[end + 1..]);
            let (value, rest) = rest.split_once(',').unwrap_or((rest, ""));
            let entry = match (value.trim(), value.trim().parse()) {
                ("wall", _) => Entry::Wall,
                (_, Ok(value)) if value != i32::MIN => Entry::Value(value),
                _ => {
                    return Err(format!(
                        "{value:?} is neither wall nor a number within 2147483647"
                    ));
                }
            };
            entries.push((if key.trim().is_empty() { key } else { key.trim() }.into(), entry));
            text = rest;
        }
        Ok(Self(entries))
    }
}

#[derive(Default)]
pub struct Legend {
    numbers: BTreeMap<i32, Entry>,
    words: BTreeMap<String, Entry>,
}

impl Legend {
    pub fn new(lists: impl Iterator<Item = Entries>, of_characters: bool) -> Result<Self, String> {
        let mut legend = Self::default();
        for (key, entry) in lists.flat_map(|list| list.0) {
            if of_characters && key.chars().count() > 1 {
                return Err(format!("with --chars, {key:?} in the legend must be one character"));
            }
            let before = match key.parse() {
                Ok(number) => legend.numbers.insert(number, entry),
                Err(_) => legend.words.insert(key.clone(), entry),
            };
            if before.is_some_and(|before| before != entry) {
                return Err(format!("{key:?} has two meanings in --legend and --wall"));
            }
        }
        Ok(legend)
    }

    pub fn numbers(&self) -> &BTreeMap<i32, Entry> {
        &self.numbers
    }

    pub fn word(&self, word: &str) -> Option<Entry> {
        self.words.get(word).copied()
    }
}
