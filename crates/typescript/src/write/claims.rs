//! Breaks a recorded value into what a test can assert about it.

use super::framework::Claim;
use super::spell::Speller;
use super::text::{member, quote};
use crate::catalog::{ANY, Form};
use crate::value::{Object, Value};

const MOST_CLAIMS: usize = 10;
const LARGEST_LITERAL: usize = 400;

/// A subject starts with this until it is known what to call the value.
pub const ROOT: &str = "\0";

pub struct Claims<'s, 'a> {
    speller: &'s mut Speller<'a>,
    /// What `$this` is called.
    receiver: Option<&'s str>,
    found: Vec<(String, Claim)>,
}

/// With `before`, only what differs from it is asserted.
pub fn claims(
    speller: &mut Speller,
    value: &Value,
    before: Option<&Value>,
    receiver: Option<&str>,
) -> Vec<(String, Claim)> {
    let mut claims = Claims { speller, receiver, found: Vec::new() };
    // Breadth first, so that the few claims are about the top of the value.
    let mut queue = std::collections::VecDeque::from([(ROOT.to_owned(), value, before)]);
    while let Some((subject, part, before)) = queue.pop_front() {
        if claims.found.len() < MOST_CLAIMS && Some(part) != before {
            queue.extend(claims.add(value, subject, part, before));
        }
    }
    claims.found
}

impl Claims<'_, '_> {
    /// Gives the parts that are left to assert.
    fn add<'v>(
        &mut self,
        root: &Value,
        subject: String,
        value: &'v Value,
        before: Option<&'v Value>,
    ) -> Vec<(String, &'v Value, Option<&'v Value>)> {
        let catalog = self.speller.catalog;
        let mut is = |subject: String, expected: String| self.found.push((subject, Claim::Is(expected)));
        match value {
            _ if value.is_primitive() => is(subject, self.speller.value(value, ANY)),
            _ if value.is_data() && value.size() <= LARGEST_LITERAL => {
                self.found.push((subject, Claim::Equals(self.speller.value(value, ANY))))
            }
            Value::This(()) => self.receiver.into_iter().for_each(|receiver| is(subject.clone(), receiver.into())),
            Value::Ref(path) => place(root, path).into_iter().for_each(|earlier| is(subject.clone(), earlier)),
            Value::Opaque(kind) if kind != "large" => is(format!("typeof {subject}"), quote(kind)),
            Value::Symbol(_) => is(format!("typeof {subject}"), quote("symbol")),
            Value::Date(time) => is(format!("{subject}.getTime()"), time.to_string()),
            Value::Error { name, message, details } => {
                is(format!("{subject}.name"), quote(name));
                // The engine words these from the compiled code.
                if name != "TypeError" && name != "ReferenceError" && is_quotable(message) {
                    is(format!("{subject}.message"), quote(message));
                }
                for (key, detail) in plain_details(details) {
                    is(member(&subject, key), self.speller.value(detail, ANY));
                }
            }
            Value::Array(items) | Value::Bytes(_, items) | Value::Set(items) => {
                let (list, count) = if matches!(value, Value::Set(_)) {
                    (format!("[...{subject}]"), "size")
                } else {
                    (subject.clone(), "length")
                };
                if !matches!(value, Value::Bytes(class, _) if class == "ArrayBuffer") {
                    is(member(&subject, count), items.len().to_string());
                    return items
                        .iter()
                        .take(MOST_CLAIMS)
                        .enumerate()
                        .map(|(index, item)| (format!("{list}[{index}]"), item, None))
                        .collect();
                }
            }
            Value::Map(entries) => {
                is(member(&subject, "size"), entries.len().to_string());
                let keyed = entries.iter().filter(|(key, _)| key.is_primitive()).take(MOST_CLAIMS);
                return keyed
                    .map(|(key, value)| (format!("{subject}.get({})", self.speller.value(key, ANY)), value, None))
                    .collect();
            }
            Value::Object(object) => {
                let mut constructors =
                    catalog.apis.iter().filter(|api| api.form == Form::Constructor && api.class_name == object.class);
                if let Some(first) = constructors.next().filter(|first| {
                    subject == ROOT && before.is_none() && constructors.all(|other| other.source == first.source)
                }) {
                    self.found.push((subject.clone(), Claim::InstanceOf(self.speller.access(&first.access))));
                }
                let earlier = |key| if let Some(Value::Object(before)) = before { before.get(key) } else { None };
                // An instance's functions are not its state.
                let is_function = |field: &Value| matches!(field, Value::Opaque(kind) if kind == "function");
                let shown = object.fields.iter().filter(|(key, field)| {
                    object.class.as_ref().is_none_or(|class| !catalog.is_hidden(class, key) && !is_function(field))
                });
                return shown.map(|(key, field)| (member(&subject, key), field, earlier(key))).collect();
            }
            _ => {}
        }
        Vec::new()
    }
}

/// The properties of an error that are worth asserting beside its name and message, such as a code.
pub fn plain_details(details: &Object) -> impl Iterator<Item = &(String, Value)> {
    details.fields.iter().filter(|(key, value)| {
        !key.starts_with('_') && if let Value::String(text) = value { is_quotable(text) } else { value.is_primitive() }
    })
}

/// A message can be as long as any argument, and a lone surrogate in one is recorded as U+FFFD.
pub fn is_quotable(message: &str) -> bool {
    message.len() < 300 && !message.contains(char::REPLACEMENT_CHARACTER)
}

/// The expression for a path that leads through objects and arrays only.
fn place(root: &Value, path: &[String]) -> Option<String> {
    let (_, expression) = path.iter().try_fold((root, ROOT.to_owned()), |(value, expression), key| {
        let next = match value {
            Value::Object(object) => object.get(key),
            Value::Array(items) => items.get(key.parse::<usize>().ok()?),
            _ => None,
        };
        Some((next?, member(&expression, key)))
    })?;
    Some(expression)
}
