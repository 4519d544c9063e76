//! Makes calls from types, and new calls from old ones.

mod callback;
mod generate;
mod hint;
mod mutate;
mod object;
mod pool;
mod scalar;

use fastrand::Rng;
pub use pool::Pool;

use crate::catalog::{Api, Bindings, Catalog, TypeId};
use crate::instrument::{ProbeMap, Unit, UnitId};
use crate::node::Hint;
use crate::value::{Call, Value};

/// Below this depth only the simplest values are made.
const MOST_DEPTH: u32 = 5;
const RECORD_KEYS: [&str; 2] = ["id", "name"];

/// What open type parameters stand for throughout one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Numbers,
    Strings,
    Records,
    Mixed,
}

impl Theme {
    /// The records of one case keep the same keys, since they all have one type.
    pub fn is_record(value: &Value) -> bool {
        matches!(value, Value::Object(object) if object.fields.iter().map(|(key, _)| key).eq(RECORD_KEYS))
    }
}

/// Makes the cases of one batch.
pub struct Inputs<'a> {
    catalog: &'a Catalog,
    map: &'a ProbeMap,
    pool: &'a Pool,
    target: &'a Api,
    /// The functions whose literals are tried.
    units: &'a [UnitId],
    pub rng: Rng,

    // The rest is about the case in hand.
    theme: Theme,
    hints: &'a [Hint],
    /// Strings and numbers that it has, since equal keys and lengths open many branches.
    recent: Vec<Value>,
    /// The name of the parameter or property being filled.
    slot: &'a str,
    /// The type of what `$this` would stand for.
    this: Option<TypeId>,
    /// Those of the generic class that is being made.
    bindings: &'a Bindings,
    /// Falls with each value made. At 0 only the simplest are.
    budget: u32,
    /// It may have huge numbers, which most often only make loops long.
    is_bold: bool,
}

impl<'a> Inputs<'a> {
    pub fn new(
        catalog: &'a Catalog,
        map: &'a ProbeMap,
        pool: &'a Pool,
        target: &'a Api,
        units: &'a [UnitId],
        rng: Rng,
    ) -> Self {
        Self {
            catalog,
            map,
            pool,
            target,
            units,
            rng,
            theme: Theme::Numbers,
            hints: &[],
            recent: Vec::new(),
            slot: "",
            this: None,
            bindings: &[],
            budget: 0,
            is_bold: false,
        }
    }

    pub fn generate(&mut self) -> (Call, Theme) {
        use Theme::*;
        let theme = self.pick(&[Numbers, Numbers, Numbers, Numbers, Strings, Strings, Records, Records, Mixed]);
        self.begin(theme, &[]);
        (self.call(self.target, 0), theme)
    }

    fn begin(&mut self, theme: Theme, hints: &'a [Hint]) {
        (self.theme, self.hints, self.slot, self.this) = (theme, hints, "", None);
        self.budget = self.pick(&[12, 30, 30, 80]);
        self.is_bold = self.chance(10);
        self.recent.clear();
    }

    fn under<T>(&mut self, bindings: &'a Bindings, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.bindings, bindings);
        let result = work(self);
        self.bindings = outer;
        result
    }

    fn fits(&self, value: &Value, id: TypeId) -> bool {
        self.catalog.fits_under(self.bindings, value, id)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn weighted<T>(&mut self, options: impl Iterator<Item = (T, u32)>) -> Option<T> {
        let mut total = 0;
        options.filter(|(_, weight)| *weight > 0).fold(None, |chosen, (option, weight)| {
            total += weight;
            if self.rng.u32(..total) < weight { Some(option) } else { chosen }
        })
    }

    /// A literal from code that the target reaches, or from the file around it.
    fn literal<T>(&mut self, list: fn(&Unit) -> &Vec<T>) -> Option<&'a T> {
        let units = &self.map.units;
        let near = if self.chance(4) { self.rng.choice(units)? } else { &units[*self.rng.choice(self.units)?] };
        let unit = if list(near).is_empty() || self.chance(25) { &units[near.top] } else { near };
        self.rng.choice(list(unit))
    }
}
