//! Long lists, a part at a time.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::at_most;
use crate::Result;

const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1000;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Paging {
    /// How many items to pass over.
    pub offset: Option<u32>,
    /// The most items to return. Without it, 100.
    #[schemars(range(max = MAX_LIMIT))]
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}Page")]
pub struct Page<T> {
    pub items: Vec<T>,
    /// In the whole list.
    pub total: usize,
    /// Where the next page begins, if there is one.
    pub next_offset: Option<usize>,
}

impl Paging {
    /// The positions that are asked for.
    pub(crate) fn range(self) -> Result<Range<usize>> {
        let limit = at_most("limit", self.limit.unwrap_or(DEFAULT_LIMIT), MAX_LIMIT)?;
        Ok(self.start()..self.start() + limit as usize)
    }

    /// From the items at [`Self::range`].
    pub(crate) fn page<T>(self, items: Vec<T>, total: usize) -> Page<T> {
        let next_offset = Some(self.start() + items.len()).filter(|&next| next < total);
        Page { items, total, next_offset }
    }

    /// From the whole list.
    pub(crate) fn cut<T>(self, all: Vec<T>) -> Result<Page<T>> {
        let (range, total) = (self.range()?, all.len());
        Ok(self.page(all.into_iter().skip(range.start).take(range.len()).collect(), total))
    }

    fn start(self) -> usize {
        self.offset.unwrap_or(0) as usize
    }
}
