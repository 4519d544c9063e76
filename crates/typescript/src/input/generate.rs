//! New values of a type.

use super::pool::Shelf;
use super::{Inputs, MOST_DEPTH, RECORD_KEYS, Theme};
use crate::catalog::{ANY, Api, Range, Slot, Type, TypeId, UNMAKEABLE, required};
use crate::value::{Call, Number, UNDEFINED, Value};

impl<'a> Inputs<'a> {
    pub(super) fn call(&mut self, api: &'a Api, depth: u32) -> Call {
        let receiver = api.receiver.map(|id| self.receiver(id, depth));
        self.call_on(receiver, api, depth)
    }

    fn receiver(&mut self, id: TypeId, depth: u32) -> Value {
        // The receiver must not use up what the arguments need.
        let budget = self.budget;
        let receiver = self.value(id, depth);
        if depth == 0 {
            self.budget = budget;
        }
        receiver
    }

    pub(super) fn call_on(&mut self, receiver: Option<Value>, api: &'a Api, depth: u32) -> Call {
        let outer = self.this;
        self.this = api.receiver.or(outer);
        let args = self.slots(&api.parameters, depth + 1);
        self.this = outer;
        Call { api: api.key.clone(), receiver, args }
    }

    pub(super) fn is_spent(&self, depth: u32) -> bool {
        self.budget == 0 || depth >= MOST_DEPTH
    }

    pub(super) fn can_make(&self, id: TypeId) -> bool {
        self.catalog.heights[id] < UNMAKEABLE
    }

    fn slots(&mut self, slots: &'a [Slot], depth: u32) -> Vec<Value> {
        let required = required(slots);
        let count = if self.is_spent(depth) { required } else { self.rng.usize(required..=slots.len()) };
        let mut values = Vec::with_capacity(count);
        for slot in &slots[..count] {
            let repeats = if slot.rest { self.length(slot.r#type, depth).min(5) } else { 1 };
            values.extend((0..repeats).map(|_| self.fill(slot, depth)));
        }
        values
    }

    pub(super) fn fill(&mut self, slot: &'a Slot, depth: u32) -> Value {
        self.slot = &slot.name;
        self.value(slot.r#type, depth)
    }

    fn length(&mut self, element: TypeId, depth: u32) -> usize {
        if self.is_spent(depth) || !self.can_make(element) { 0 } else { self.pick(&[0, 1, 1, 1, 2, 2, 3, 3, 4, 6, 10]) }
    }

    fn list(&mut self, element: TypeId, depth: u32) -> Vec<Value> {
        (0..self.length(element, depth)).map(|_| self.value(element, depth + 1)).collect()
    }

    pub(super) fn value(&mut self, id: TypeId, depth: u32) -> Value {
        let catalog = self.catalog;
        if !self.can_make(id) {
            return UNDEFINED;
        }
        match &catalog.types[id] {
            Type::Union { members } => {
                let spent = self.is_spent(depth);
                let weight = |member: TypeId| match &catalog.types[member] {
                    _ if catalog.heights[member] >= UNMAKEABLE
                        || (spent && catalog.heights[member] > catalog.heights[id]) =>
                    {
                        0
                    }
                    Type::Literal { value, .. } if value.is_nullish() => 1,
                    Type::Iterator { .. } => 1,
                    Type::Generic { .. } => 12,
                    _ => 4,
                };
                let member = self.weighted(members.iter().map(|&member| (member, weight(member))));
                self.value(member.expect("the lowest member has a weight"), depth)
            }
            r#type @ Type::Object(object) => {
                self.under(r#type.bindings().unwrap_or(self.bindings), |this| this.object(id, object, depth))
            }
            // A type may be its own argument, without end.
            r#type if let Some(bound) = r#type.bound(self.bindings).filter(|_| depth <= 2 * MOST_DEPTH) => {
                self.under(&[], |this| this.value(bound, depth))
            }
            r#type @ (Type::String(_) | Type::Array { .. } | Type::Bytes { .. }) => {
                self.earlier_result(id).unwrap_or_else(|| self.of(r#type, depth))
            }
            r#type => self.of(r#type, depth),
        }
    }

    fn earlier_result(&mut self, id: TypeId) -> Option<Value> {
        let shelf = match self.rng.u32(..100) {
            0..14 => Shelf::owner(self.target),
            14..20 => Shelf::Results,
            _ => return None,
        };
        let known = self.pool.take(shelf, self.theme, &mut self.rng)?;
        self.fits(known, id).then(|| known.clone())
    }

    fn of(&mut self, r#type: &'a Type, depth: u32) -> Value {
        self.budget = self.budget.saturating_sub(1);
        match r#type {
            Type::Any if self.chance(60) => self.anything(depth),
            Type::Any | Type::Generic { .. } => self.themed(depth),
            Type::Literal { value, .. } => value.clone(),
            Type::Number { integer, range } => Value::number(self.number_in(*range, *integer)),
            Type::String(range) => Value::String(self.string_in(*range)),
            Type::BigInt => Value::BigInt((self.number() as i128).to_string()),
            Type::Date(range) => Value::Date(Number(self.time_in(*range))),
            Type::Symbol => Value::Symbol(self.word()),
            Type::RegExp => self.regexp(),
            Type::Error => self.error(),
            Type::Bytes { class } => self.bytes(class),
            Type::Template { texts, holes } => {
                let mut text = texts[0].clone();
                for (&hole, after) in holes.iter().zip(&texts[1..]) {
                    text += &match self.value(hole, depth) {
                        Value::String(part) => part,
                        _ => self.rng.u32(..100).to_string(),
                    };
                    text += after;
                }
                Value::String(text)
            }
            Type::Array { element } => Value::Array(self.list(*element, depth)),
            Type::Set { element } => Value::Set(self.list(*element, depth)),
            &Type::Iterator { element, r#async } => Value::Iterator { r#async, items: self.list(element, depth) },
            Type::Tuple { elements } => Value::Array(self.slots(elements, depth + 1)),
            Type::Map { key, value } => {
                let keys = if self.can_make(*value) { self.list(*key, depth) } else { Vec::new() };
                Value::Map(keys.into_iter().map(|key| (key, self.value(*value, depth + 1))).collect())
            }
            Type::Promise { element } if depth > MOST_DEPTH || !self.can_make(*element) || self.chance(20) => {
                Value::Rejected(Box::new(self.error()))
            }
            Type::Promise { element } => Value::Resolved(Box::new(self.value(*element, depth + 1))),
            Type::Function { parameters, returns } => self.callback(parameters, *returns, depth),
            Type::Void | Type::Never | Type::Unsupported { .. } | Type::Union { .. } | Type::Object(_) => UNDEFINED,
        }
    }

    /// A value for a type parameter.
    pub(super) fn themed(&mut self, depth: u32) -> Value {
        let is_simple = self.chance(80);
        match self.theme {
            Theme::Numbers if is_simple => Value::number(self.small_number()),
            Theme::Numbers => Value::number(self.number()),
            Theme::Strings if is_simple => Value::String(self.word()),
            Theme::Strings => Value::String(self.string()),
            Theme::Records => {
                let values = [Value::number(self.small_number()), Value::String(self.word())];
                Value::object(RECORD_KEYS.map(String::from).into_iter().zip(values).collect())
            }
            Theme::Mixed => self.anything(depth),
        }
    }

    pub(super) fn anything(&mut self, depth: u32) -> Value {
        static RARE: [Type; 9] = [
            Type::BigInt,
            Type::Symbol,
            Type::RegExp,
            Type::Error,
            Type::Date(Range { min: None, max: None }),
            Type::Set { element: ANY },
            Type::Map { key: ANY, value: ANY },
            Type::Promise { element: ANY },
            Type::Function { parameters: Vec::new(), returns: ANY },
        ];
        self.budget = self.budget.saturating_sub(1);
        match self.rng.u32(..if self.is_spent(depth) { 11 } else { 24 }) {
            0..2 => UNDEFINED,
            2..4 => Value::Null,
            4 => Value::Bool(self.rng.bool()),
            5..8 => Value::number(self.number()),
            8..11 => Value::String(self.string()),
            11..14 => Value::Array(self.list(ANY, depth + 1)),
            14..17 => Value::object(self.entries(ANY, depth + 1)),
            17 => self.bytes("Uint8Array"),
            18..20 => {
                // Something of the project's own, for `instanceof` and its like.
                let api = &self.catalog.apis[self.rng.usize(..self.catalog.apis.len())];
                let id = if self.rng.bool() { self.target.receiver.unwrap_or(api.returns) } else { api.returns };
                self.value(id, depth + 2)
            }
            _ => {
                let index = self.rng.usize(..RARE.len());
                self.of(&RARE[index], depth + 1)
            }
        }
    }

    pub(super) fn entries(&mut self, element: TypeId, depth: u32) -> Vec<(String, Value)> {
        let mut fields: Vec<(String, Value)> = Vec::new();
        for _ in 0..self.length(element, depth).min(4) {
            let key = self.key();
            if fields.iter().all(|(known, _)| *known != key) {
                fields.push((key, self.value(element, depth + 1)));
            }
        }
        fields
    }
}
