//! Makes a call as simple as it can be and still do its part.

use anyhow::Result;

use super::select::Pick;
use crate::catalog::{Api, Catalog, Form, Type, required};
use crate::input::Theme;
use crate::node::{Ending, Runner, Trace};
use crate::search::Entry;
use crate::value::{Behaviour, Call, Callback, Number, Value};
use crate::workers::Deadline;

/// The first tries take the most away, so they are made even when time is up.
const FEWEST_TRIES: usize = 24;
const MOST_TRIES: usize = 1500;
const TRIES_AT_ONCE: usize = 6;

pub struct Shrinker<'a> {
    catalog: &'a Catalog,
    /// Calls that make an object in one step, the plainest first.
    stand_ins: Vec<&'a Entry>,
}

impl<'a> Shrinker<'a> {
    pub fn new(catalog: &'a Catalog, entries: &[&'a Entry]) -> Self {
        let is_plain = |entry: &&Entry| {
            let made = entry.ending == Ending::Returned && entry.outcome == "object" && !entry.loose;
            made && entry.call.receiver.is_none() && entry.call.args.iter().all(Value::is_primitive)
        };
        let mut stand_ins: Vec<_> = entries.iter().copied().filter(is_plain).collect();
        stand_ins.sort_by_key(|entry| (catalog.apis[entry.api].form != Form::Constructor, entry.call.size()));
        Self { catalog, stand_ins }
    }

    fn options(&self, value: &Value, theme: Theme) -> Vec<Value> {
        if theme == Theme::Records && Theme::is_record(value) {
            return Vec::new();
        }
        self.stand_ins_for(value).into_iter().chain(simpler(self.catalog, value)).collect()
    }

    /// An object that a chain of calls makes can often be made by one.
    fn stand_ins_for(&self, value: &Value) -> Vec<Value> {
        let is_call = |part: &Value| matches!(part, Value::Call(_));
        let Value::Call(call) = value else { return Vec::new() };
        let Some(api) = self.catalog.api(&call.api).filter(|_| call.contains(is_call)) else {
            return Vec::new();
        };
        let makes_it = |entry: &&&Entry| {
            self.catalog
                .has(api.returns, |part| matches!(part, Type::Object(shape) if shape.makers.contains(&entry.api)))
        };
        self.stand_ins.iter().filter(makes_it).take(TRIES_AT_ONCE).map(|entry| entry.call.clone().into()).collect()
    }

    pub fn shrink(&self, runner: &mut Runner, pick: &Pick, deadline: Deadline) -> Result<Call> {
        let catalog = self.catalog;
        let mut best = Value::from(pick.entry.call.clone());
        let mut misfits = count_misfits(catalog, &pick.entry.call);
        let still_does = |trace: &Trace| {
            let reaches = |duty: &usize| match pick.entry.direct.contains(duty) {
                true => trace.direct.contains(duty),
                false => trace.probes().any(|probe| probe == *duty),
            };
            let is_alike = trace.outcome == pick.entry.outcome || trace.ending == Ending::Hung;
            trace.ending == pick.entry.ending && is_alike && pick.duties.iter().all(reaches)
        };
        let mut tries = 0;
        // A second pass removes what the first made needless.
        'passes: for _ in 0..2 {
            let mut position = 0;
            'places: while let Some(part) = nth(&mut best, &mut position.clone()).cloned() {
                let candidates = self.options(&part, pick.entry.theme).into_iter().filter_map(|replacement| {
                    let mut candidate = best.clone();
                    *nth(&mut candidate, &mut position.clone())? = replacement;
                    let Value::Call(call) = candidate else { return None };
                    (call.api == pick.entry.call.api && count_misfits(catalog, &call) <= misfits).then_some(*call)
                });
                for calls in candidates.collect::<Vec<_>>().chunks(TRIES_AT_ONCE) {
                    tries += calls.len();
                    if tries > MOST_TRIES || (tries > FEWEST_TRIES && deadline.has_passed()) {
                        break 'passes;
                    }
                    let Some(traces) = runner.attempt(calls)? else { break 'passes };
                    if let Some((call, _)) = calls.iter().zip(&traces).find(|(_, trace)| still_does(trace)) {
                        misfits = count_misfits(catalog, call);
                        best = call.clone().into();
                        continue 'places;
                    }
                }
                position += 1;
            }
        }
        let Value::Call(call) = best else { unreachable!("only calls replace it") };
        Ok(*call)
    }
}

/// How far a call is from keeping to its types. Shrinking never takes it further.
fn count_misfits(catalog: &Catalog, call: &Call) -> usize {
    if catalog.call_fits(call) {
        return 0;
    }
    1 + call.parts().zip(catalog.call_types(call)).filter(|(part, id)| !catalog.fits(part, *id)).count()
}

fn nth<'v>(value: &'v mut Value, skip: &mut usize) -> Option<&'v mut Value> {
    let Some(left) = skip.checked_sub(1) else { return Some(value) };
    *skip = left;
    value.children_mut().into_iter().find_map(|child| nth(child, skip))
}

/// The boldest come first. Each is simpler by some measure, so shrinking ends.
fn simpler(catalog: &Catalog, value: &Value) -> Vec<Value> {
    let mut options: Vec<Value> = match value {
        Value::Number(number) => numbers(number.0).map(Value::number).collect(),
        Value::Date(time) => numbers((time.0 / 864e5).trunc()).map(|days| Value::Date(Number(days * 864e5))).collect(),
        Value::BigInt(digits) => {
            numbers(digits.parse().unwrap_or(0.0)).map(|number| Value::BigInt((number as i128).to_string())).collect()
        }
        Value::String(text) => strings(text).into_iter().map(Value::String).collect(),
        Value::Array(items) => shorter(items).map(Value::Array).collect(),
        Value::Set(items) => shorter(items).map(Value::Set).collect(),
        &Value::Iterator { r#async, ref items } => {
            let fewer = shorter(items).map(|items| Value::Iterator { r#async, items });
            std::iter::once(Value::Array(items.clone())).chain(fewer).collect()
        }
        Value::Map(entries) => shorter(entries).map(Value::Map).collect(),
        Value::Bytes(class, items) => shorter(items).map(|items| Value::Bytes(class.clone(), items)).collect(),
        Value::Object(object) => shorter(&object.fields).map(Value::object).collect(),
        Value::Function(callback) if value.size() > 2 => {
            vec![Value::Function(Box::new(Callback {
                r#async: callback.r#async,
                key: None,
                does: Behaviour::Return(Value::number(1.0)),
            }))]
        }
        Value::Call(call) => {
            // One wrong argument reads better than none at all.
            let least = |api: &Api| if api.form == Form::Field { 1 } else { required(&api.parameters) };
            let fewer = catalog.api(&call.api).map_or(0, least)..call.args.len();
            let calls = fewer.map(|count| Call { args: call.args[..count].to_vec(), ..(**call).clone() }.into());
            // What a method or function made from an object may do no more than that object.
            call.parts()
                .filter(|part| matches!(part, Value::Call(_) | Value::After { .. }) && !part.needs_this())
                .cloned()
                .chain(calls)
                .collect()
        }
        Value::After { object, steps } => {
            let needed = |steps: &[Value]| steps.iter().filter(|step| catalog.is_required_step(step)).count();
            let fewer = shorter(steps).filter(|fewer| needed(fewer) == needed(steps));
            fewer.map(|steps| Value::after((**object).clone(), steps)).collect()
        }
        _ => Vec::new(),
    };
    if !value.is_primitive() && !matches!(value, Value::Call(_) | Value::After { .. } | Value::This(())) {
        options.insert(0, Value::number(1.0));
    }
    options.dedup();
    options.retain(|option| option != value);
    options
}

/// 1 makes a better example than 0.
fn numbers(number: f64) -> impl Iterator<Item = f64> {
    let rank = |number: f64| {
        if number == 1.0 {
            -1.0
        } else if number.is_finite() {
            number.abs() + f64::from(number.is_sign_negative()) / 4.0 + f64::from(number.fract() != 0.0)
        } else {
            f64::MAX
        }
    };
    let rounded = if number.is_finite() { 10f64.powf(number.abs().log10().floor()).copysign(number) } else { 1e6 };
    let options = [1.0, 0.0, 2.0, -1.0, rounded, (number / 10.0).trunc(), (number / 2.0).trunc(), number.trunc()];
    // Single digits are simple enough, and different ones make a test say more.
    let is_simple = (1.0..10.0).contains(&number) && number.fract() == 0.0;
    options.into_iter().filter(move |&option| !is_simple && rank(option) < rank(number)).map(|option| option + 0.0)
}

fn strings(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let plain = |odd: fn(&char) -> bool| {
        characters.iter().map(|character| if odd(character) { 'a' } else { *character }).collect()
    };
    let replaced =
        (0..characters.len().min(24)).filter(|&index| !characters[index].is_ascii_alphanumeric()).map(|index| {
            characters
                .iter()
                .enumerate()
                .map(|(other, &character)| if other == index { 'a' } else { character })
                .collect()
        });
    let cut = shorter(&characters).filter(|rest| !rest.is_empty()).map(String::from_iter);
    let first = (characters.len() > 1).then(|| "a".to_owned());
    first.into_iter().chain(cut).chain([plain(|character| !character.is_ascii_graphic())]).chain(replaced).collect()
}

/// The list without a run of its items, longest runs first.
fn shorter<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let lengths = std::iter::successors(Some(items.len()), |length| Some(length / 2)).take_while(|&length| length > 0);
    let runs = lengths.flat_map(|length| (0..items.len()).step_by(length).map(move |start| (start, start + length)));
    runs.take(80).map(|(start, end)| [&items[..start], &items[end.min(items.len())..]].concat())
}
