//! Changes an argument so that a comparison may go the other way.

use super::Inputs;
use crate::value::{Call, Value};

const LONGEST_RESIZE: f64 = 300.0;

impl Inputs<'_> {
    pub(super) fn follow_hint(&mut self, call: &mut Call) {
        let Some((left, right)) = self.rng.choice(self.hints) else { return };
        let (seen, wanted) = if self.chance(80) { (left, right) } else { (right, left) };
        let mut parts: Vec<&mut Value> = call.receiver.iter_mut().chain(&mut call.args).collect();
        // First a value in which the operand shows, and failing that any that might lead to it.
        for exact in [true, false] {
            let total: usize = parts.iter().map(|part| count(part, seen, exact)).sum();
            if total > 0 && (!exact || self.chance(85)) {
                let mut skip = self.rng.usize(..total);
                let found = parts.iter_mut().find_map(|part| nth(part, seen, exact, &mut skip));
                return self.steer(found.expect("it was counted"), seen, wanted);
            }
        }
    }

    fn steer(&mut self, value: &mut Value, seen: &Value, wanted: &Value) {
        let nudge = self.pick(&[0.0, 0.0, 0.0, 1.0, -1.0]);
        match (value, seen, wanted) {
            (Value::Number(number) | Value::Date(number), Value::Number(seen), Value::Number(wanted)) => {
                number.0 = if number == seen {
                    wanted.0 + nudge
                } else {
                    self.extrapolate(number.0, wanted.0 + nudge - seen.0)
                };
            }
            (Value::BigInt(digits), Value::Number(seen), Value::Number(wanted)) => {
                let number = self.extrapolate(digits.parse().unwrap_or(0.0), wanted.0 + nudge - seen.0);
                *digits = (number as i128).to_string();
            }
            (Value::String(text), Value::String(seen), Value::String(wanted)) => {
                let places: Vec<usize> = text.match_indices(seen.as_str()).map(|(place, _)| place).collect();
                match self.rng.choice(places) {
                    Some(place) => text.replace_range(place..place + seen.len(), wanted),
                    None => text.clone_from(wanted),
                }
            }
            (Value::String(text), Value::Number(seen), Value::Number(wanted)) => {
                self.steer_text(text, seen.0, wanted.0 + nudge)
            }
            (Value::Array(items) | Value::Bytes(_, items), _, Value::Number(wanted)) if !items.is_empty() => {
                *items = items.iter().cycle().take((wanted.0 + nudge).min(LONGEST_RESIZE) as usize).cloned().collect();
            }
            _ => {}
        }
    }

    /// The number may be the text's length, the code of one of its characters, or written in it.
    fn steer_text(&mut self, text: &mut String, seen: f64, wanted: f64) {
        let character = |code: f64| char::from_u32(code as u32).map(String::from).unwrap_or_default();
        let spellings = [(character(seen), character(wanted)), (seen.to_string(), wanted.to_string())];
        let places = spellings.iter().flat_map(|(old, new)| {
            text.match_indices(old.as_str()).map(move |(place, _)| (place..place + old.len(), new))
        });
        let is_length = text.chars().count() as f64 == seen;
        match self.rng.choice(places.collect::<Vec<_>>()) {
            Some((place, new)) if !is_length || self.rng.bool() => {
                let start = if self.chance(80) { place.start } else { place.end };
                // A field of digits often has a fixed width.
                let end = place.end;
                let wider = start.saturating_sub(new.len().saturating_sub(place.len()));
                let start = if text.is_char_boundary(wider) && self.rng.bool() { wider } else { start };
                text.replace_range(start..end, new);
            }
            _ => {
                let length = text.chars().count() as f64 + wanted - seen;
                *text = self.resized(text, length.min(LONGEST_RESIZE) as usize);
            }
        }
    }

    /// Supposes that the operand is a multiple of the number, plus something. A wrong guess that comes
    /// nearer is kept, and the next goes on from there.
    fn extrapolate(&mut self, number: f64, gap: f64) -> f64 {
        let slope = match self.rng.u32(..4) {
            0 => 1.0,
            1 => self.literal(|unit| &unit.numbers).copied().filter(|&factor| factor != 0.0).unwrap_or(2.0),
            2 => f64::from(self.rng.u32(2..10)),
            _ => 2f64.powi(self.rng.i32(-10..28)),
        };
        let step = gap / slope * self.pick(&[1.0, 1.0, -1.0]);
        number + if self.chance(90) { step.round() } else { step }
    }
}

fn may_hold(value: &Value, seen: &Value, exact: bool) -> bool {
    match (value, seen) {
        (Value::Number(number) | Value::Date(number), Value::Number(seen)) => !exact || number == seen,
        (Value::BigInt(_), Value::Number(_)) => !exact,
        (Value::String(text), Value::String(seen)) => !exact || text.contains(seen.as_str()),
        (Value::String(text), Value::Number(seen)) => {
            !exact
                || text.chars().count() as f64 == seen.0
                || text.chars().any(|character| f64::from(character as u32) == seen.0)
                || (seen.0 > 9.0 && text.contains(&seen.to_string()))
        }
        (Value::Array(items) | Value::Bytes(_, items), Value::Number(seen)) => items.len() as f64 == seen.0,
        _ => false,
    }
}

fn count(value: &Value, seen: &Value, exact: bool) -> usize {
    usize::from(may_hold(value, seen, exact))
        + value.children().into_iter().map(|child| count(child, seen, exact)).sum::<usize>()
}

fn nth<'v>(value: &'v mut Value, seen: &Value, exact: bool, skip: &mut usize) -> Option<&'v mut Value> {
    if may_hold(value, seen, exact) {
        let Some(left) = skip.checked_sub(1) else { return Some(value) };
        *skip = left;
    }
    value.children_mut().into_iter().find_map(|child| nth(child, seen, exact, skip))
}
