//! One value of a document, read as what its key calls for or refused with its place.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use espalier_ast::spelling::{quoted, unknown};
use toml::{Table, Value};

use super::ConfigError;
use super::document::dotted;

/// Weights multiply, and the product of a few must stay finite.
pub(super) const MAX_WEIGHT: f64 = 1e9;
/// The most entries in a list or a table.
const MAX_ENTRIES: usize = 4096;

pub(super) type Read<T> = Result<T, ConfigError>;

#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub place: String,
    pub value: &'a Value,
}

/// One row of a table of choices.
pub(super) struct Row<'a> {
    pub name: String,
    pub weight: f32,
    pub entry: Entry<'a>,
}

impl<'a> Entry<'a> {
    pub fn error(&self, reason: impl Display) -> ConfigError {
        ConfigError::new(&self.place, reason)
    }

    pub fn expected(&self, what: impl Display) -> ConfigError {
        match self.value {
            Value::Table(_) => {
                self.error(format!("expected {what}, found a table (a key with a dot in it needs quotes)"))
            }
            value => self.error(format!("expected {what}, found {}", quoted(&value.to_string()))),
        }
    }

    fn number(&self, max: f64, what: &str) -> Read<f32> {
        let number = self.value.as_float().or(self.value.as_integer().map(|integer| integer as f64));
        let number = number.filter(|number| (0.0..=max).contains(number));
        number.map(|number| number as f32).ok_or_else(|| self.expected(format!("{what} from 0 to {max}")))
    }

    pub fn weight(&self) -> Read<f32> {
        self.number(MAX_WEIGHT, "a weight")
    }

    pub fn probability(&self) -> Read<f32> {
        self.value.as_bool().map_or_else(|| self.number(1.0, "a probability"), |is_true| Ok(f32::from(is_true)))
    }

    pub fn integer(&self, range: RangeInclusive<usize>) -> Read<usize> {
        let integer = self.value.as_integer().and_then(|integer| usize::try_from(integer).ok());
        let expected = || self.expected(format!("a whole number from {} to {}", range.start(), range.end()));
        integer.filter(|integer| range.contains(integer)).ok_or_else(expected)
    }

    pub fn text(&self) -> Read<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    /// Text that is safe to show as it is.
    pub fn line(&self) -> Read<String> {
        let text = self.text()?;
        if text.contains(char::is_control) {
            return Err(self.expected("one line without control characters"));
        }
        Ok(text.to_owned())
    }

    pub fn parsed<T: FromStr<Err: Display>>(&self) -> Read<T> {
        self.text()?.parse().map_err(|error| self.error(error))
    }

    pub fn list<T>(&self, read: impl Fn(Self) -> Read<T>) -> Read<Vec<T>> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        self.limit(items.len())?;
        let place = |index| format!("{}[{index}]", self.place);
        items.iter().enumerate().map(|(index, value)| read(Self { place: place(index), value })).collect()
    }

    pub fn table(&self) -> Read<&'a Table> {
        let table = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        self.limit(table.len()).map(|()| table)
    }

    /// The keys of a table, each with its entry.
    pub fn entries(&self) -> Read<impl Iterator<Item = (&'a str, Self)>> {
        Ok(self.table()?.iter().map(|(key, value)| (key.as_str(), Self { place: dotted(&self.place, key), value })))
    }

    pub fn record(&self) -> Read<Record<'a>> {
        Ok(Record::new(self.place.clone(), self.table()?))
    }

    /// A table of weights. A list stands for equal weights, and a lone value for the only choice.
    pub fn rows(&self) -> Read<Vec<Row<'a>>> {
        let rows = match self.value {
            Value::Table(_) => self.entries()?.map(|(name, entry)| entry.weighted_row(name)).collect::<Read<_>>()?,
            Value::Array(_) => self.list(Self::plain_row)?,
            _ => vec![self.clone().plain_row()?],
        };
        if rows.is_empty() { Err(self.error("there is no choice here")) } else { Ok(rows) }
    }

    pub fn weighted_row(self, name: &str) -> Read<Row<'a>> {
        Ok(Row { name: name.to_owned(), weight: self.weight()?, entry: self })
    }

    fn plain_row(self) -> Read<Row<'a>> {
        let name = match self.value {
            Value::String(text) => text.clone(),
            Value::Integer(integer) => integer.to_string(),
            Value::Float(number) if number.is_finite() => number.to_string(),
            _ => return Err(self.expected("a string or a finite number")),
        };
        Ok(Row { name, weight: 1.0, entry: self })
    }

    /// Refuses a table from which nothing can be drawn. `owner` is what it is meant for.
    pub fn require_a_choice(&self, owner: impl Display, weights: impl IntoIterator<Item = f32>) -> Read<()> {
        if weights.into_iter().any(|weight| weight > 0.0) {
            return Ok(());
        }
        Err(self.error(format!("this leaves {owner} no choice with a weight above 0")))
    }

    fn limit(&self, length: usize) -> Read<()> {
        if length > MAX_ENTRIES {
            Err(self.error(format!("there are more than {MAX_ENTRIES} entries")))
        } else {
            Ok(())
        }
    }
}

/// A table with fixed keys. Those that are asked for are the valid ones.
pub(super) struct Record<'a> {
    place: String,
    table: &'a Table,
    asked: Vec<&'static str>,
}

impl<'a> Record<'a> {
    pub fn new(place: String, table: &'a Table) -> Self {
        Self { place, table, asked: Vec::new() }
    }

    pub fn get<T>(&mut self, key: &'static str, read: impl FnOnce(&Entry<'a>) -> Read<T>) -> Read<Option<T>> {
        self.asked.push(key);
        self.table.get(key).map(|value| read(&Entry { place: dotted(&self.place, key), value })).transpose()
    }

    pub fn or_default<T: Default>(&mut self, key: &'static str, read: impl FnOnce(&Entry<'a>) -> Read<T>) -> Read<T> {
        Ok(self.get(key, read)?.unwrap_or_default())
    }

    /// Gives what was read, unless the table has a key that nobody asked for.
    pub fn finish<T>(self, read: T) -> Read<T> {
        match self.table.keys().find(|key| !self.asked.contains(&key.as_str())) {
            Some(key) => Err(ConfigError::new(dotted(&self.place, key), unknown("key", key, self.asked))),
            None => Ok(read),
        }
    }
}
