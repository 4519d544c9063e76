//! Writes values and calls as TypeScript.

use std::collections::BTreeSet;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::text::{block, can_declare, is_identifier, list, member, property, quote, quote_units, step};
use crate::catalog::{ANY, Access, Catalog, Form, Type, TypeId};
use crate::value::{Behaviour, Call, Callback, Number, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Import {
    pub file: String,
    pub export: String,
    pub local: String,
}

/// Spells one test.
pub struct Speller<'a> {
    pub catalog: &'a Catalog,
    /// The file under test, whose exports keep their names.
    subject: &'a str,
    pub statements: Vec<String>,
    pub imports: BTreeSet<Import>,
    /// Each call that makes an argument gets a statement, so that they run in the order in which they were recorded.
    pub keeps_order: bool,
    /// Some statement has an `await`.
    pub awaits: bool,
    locals: BTreeSet<String>,
    /// The variable that `$this` stands for.
    this: String,
}

impl<'a> Speller<'a> {
    pub fn new(catalog: &'a Catalog, subject: &'a str) -> Self {
        Self {
            catalog,
            subject,
            statements: Vec::new(),
            imports: BTreeSet::new(),
            keeps_order: false,
            awaits: false,
            locals: BTreeSet::new(),
            this: "this".into(),
        }
    }

    /// Declares a constant, under a name as like `wish` as is free.
    pub fn declare(&mut self, wish: &str, value: &str) -> String {
        let lower = wish.len() - wish.trim_start_matches(|first: char| first.is_ascii_uppercase()).len();
        let lower = if lower > 1 && lower < wish.len() { lower - 1 } else { lower };
        let stem = Some(wish[..lower].to_ascii_lowercase() + &wish[lower..])
            .filter(|stem| can_declare(stem))
            .unwrap_or("value".into());
        let is_free = |name: &String| !self.locals.contains(name) && self.exporters(name).next().is_none();
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
        let name = names.find(is_free).expect("there is no end of names");
        self.locals.insert(name.clone());
        self.statements.push(format!("const {name} = {value};"));
        name
    }

    /// The files that export something under this name.
    fn exporters(&self, name: &str) -> impl Iterator<Item = &'a str> {
        let apis = self.catalog.apis.iter().filter(|api| api.receiver.is_none()).map(|api| &api.access);
        let enums = self
            .catalog
            .types
            .iter()
            .filter_map(|r#type| if let Type::Literal { member, .. } = r#type { member.as_ref() } else { None });
        apis.chain(enums).filter(move |access| self.import_name(access) == name).map(|access| access.file.as_str())
    }

    /// A default export goes by the name that it has in its file.
    fn import_name<'n>(&'n self, Access { file, path }: &'n Access) -> &'n str {
        let declared = || self.catalog.file(file).default_name.as_deref();
        (path[0] == "default").then(declared).flatten().unwrap_or(&path[0])
    }

    pub fn access(&mut self, access @ Access { file, path }: &Access) -> String {
        let (export, name) = (&path[0], self.import_name(access));
        let walk = |start: String| path[1..].iter().fold(start, |owner, key| step(&owner, key));
        if file.is_empty() {
            return walk(export.clone());
        }
        let is_clear = file == self.subject || self.exporters(name).all(|other| other == file);
        let local = if can_declare(name) && is_clear {
            name.to_owned()
        } else {
            let stem = file.trim_start_matches("src/").rsplit_once('.').map_or(&**file, |(stem, _)| stem);
            let name: String = format!("{stem}_{name}")
                .chars()
                .map(|part| if part.is_ascii_alphanumeric() { part } else { '_' })
                .collect();
            if is_identifier(&name) { name } else { format!("_{name}") }
        };
        self.imports.insert(Import { file: file.clone(), export: export.clone(), local: local.clone() });
        walk(local)
    }

    pub fn value(&mut self, value: &Value, id: TypeId) -> String {
        let catalog = self.catalog;
        if let Some(Type::Literal { member: Some(access), .. }) = catalog.narrow(value, id) {
            return self.access(access);
        }
        let types = catalog.child_types(value, id);
        let mut parts = || -> Vec<String> {
            value.children().into_iter().zip(&types).map(|(child, &id)| self.value(child, id)).collect()
        };
        match value {
            Value::Undefined(()) => "undefined".into(),
            Value::Null => "null".into(),
            Value::Bool(flag) => flag.to_string(),
            Value::Number(number) => number.to_string(),
            Value::BigInt(digits) => {
                format!("{}n", digits.replace(|digit: char| !digit.is_ascii_digit() && digit != '-', ""))
            }
            Value::String(text) => quote(text),
            Value::Utf16(units) => quote_units(units.iter().copied()),
            Value::Symbol(description) => format!("Symbol({})", quote(description)),
            Value::Date(time) => format!("new Date({})", moment(*time)),
            Value::RegExp(source, flags) => regexp(source, flags),
            Value::Error { name, message, .. } => {
                format!("new {}({})", if is_identifier(name) { name } else { "Error" }, quote(message))
            }
            Value::Iterator { r#async, .. } => {
                let yields: Vec<_> = parts().iter().map(|item| format!("yield {item};")).collect();
                format!("({}function* () {})()", if *r#async { "async " } else { "" }, block(&yields))
            }
            Value::Array(_) => list("[]", &parts()),
            Value::Set(_) => collection("Set", &parts()),
            Value::Map(_) => collection("Map", &parts().chunks(2).map(|entry| list("[]", entry)).collect::<Vec<_>>()),
            Value::Bytes(class, _) => match (class.as_str(), list("[]", &parts())) {
                ("Buffer", items) => format!("Buffer.from({items})"),
                (_, items) if class.starts_with("Big") && is_identifier(class) => {
                    format!("new {class}({items}.map(BigInt))")
                }
                (_, items) if class != "ArrayBuffer" && is_identifier(class) => format!("new {class}({items})"),
                (_, items) => format!("new Uint8Array({items}).buffer"),
            },
            Value::Object(object) => list(
                "{}",
                &object.fields.iter().zip(parts()).map(|((key, _), value)| property(key, &value)).collect::<Vec<_>>(),
            ),
            Value::Resolved(_) => format!("Promise.resolve{}", list("()", &parts())),
            Value::Rejected(_) => format!("Promise.reject{}", list("()", &parts())),
            Value::Function(callback) => self.callback(callback, types.first().copied().unwrap_or(ANY)),
            Value::This(()) => self.this.clone(),
            Value::Call(call) if !self.keeps_order && !catalog.is_awaited(call) => self.expression(call),
            Value::Call(_) | Value::After { .. } => self.variable(value, id),
            // These are never arguments, and a test asserts their parts. A message may still show them.
            Value::Ref(_) | Value::Opaque(_) => "…".into(),
        }
    }

    pub fn expression(&mut self, call: &Call) -> String {
        let receiver = self.receiver(call, false);
        let args = self.arguments(call, receiver.as_deref());
        let is_awaited = self.catalog.is_awaited(call);
        self.awaits |= is_awaited;
        format!("{}{}", if is_awaited { "await " } else { "" }, self.call(call, receiver.as_deref(), &args))
    }

    /// The object that a call is made on, as a variable if it is mentioned twice.
    pub fn receiver(&mut self, call: &Call, is_mentioned: bool) -> Option<String> {
        let (receiver, id) = (call.receiver.as_ref()?, self.catalog.call_types(call)[0]);
        Some(if is_mentioned || call.args.iter().any(Value::needs_this) {
            self.variable(receiver, id)
        } else {
            self.value(receiver, id)
        })
    }

    pub fn arguments(&mut self, call: &Call, receiver: Option<&str>) -> Vec<String> {
        let outer = self.this.clone();
        self.this = receiver.unwrap_or(&outer).into();
        let types = self.catalog.call_types(call).into_iter().skip(usize::from(call.receiver.is_some()));
        let args = call.args.iter().zip(types).map(|(argument, id)| self.value(argument, id)).collect();
        self.this = outer;
        args
    }

    pub fn call(&mut self, call: &Call, receiver: Option<&str>, args: &[String]) -> String {
        let Some(api) = self.catalog.api(&call.api) else { return "…".into() };
        let callee = match receiver {
            // A statement that starts with a brace is a block.
            Some(receiver) if receiver.starts_with('{') => step(&format!("({receiver})"), &api.access.path[0]),
            Some(receiver) => api.access.path.iter().fold(receiver.to_owned(), |owner, key| step(&owner, key)),
            None => self.access(&api.access),
        };
        match api.form {
            Form::Constant | Form::Getter => callee,
            Form::Setter | Form::Field => format!("{callee} = {}", args.first().map_or("undefined", String::as_str)),
            Form::Constructor => format!("new {callee}{}", list("()", args)),
            Form::Function | Form::Method | Form::Invoke => callee + &list("()", args),
        }
    }

    fn variable(&mut self, value: &Value, id: TypeId) -> String {
        match value {
            Value::This(()) => self.this.clone(),
            Value::After { object, steps } => {
                let name = self.variable(object, id);
                let outer = std::mem::replace(&mut self.this, name.clone());
                for step in steps {
                    let Value::Call(call) = step else { continue };
                    let statement = self.expression(call);
                    self.statements.push(statement + ";");
                }
                self.this = outer;
                name
            }
            Value::Call(call) => {
                let spelled = self.expression(call);
                let made = self.catalog.api(&call.api).map_or(id, |api| api.returns);
                self.declare(self.name_of(made).or(self.name_of(id)).unwrap_or("value"), &spelled)
            }
            _ => {
                let spelled = self.value(value, id);
                self.declare(self.name_of(id).unwrap_or("value"), &spelled)
            }
        }
    }

    fn name_of(&self, id: TypeId) -> Option<&'a str> {
        let types = &self.catalog.types;
        self.catalog.members(&id).iter().find_map(|&member| match &types[member] {
            Type::Object(shape) => Some(shape.name.as_str()),
            _ => None,
        })
    }

    /// `js/runner/builder.js` makes the same functions.
    fn callback(&mut self, Callback { r#async, key, does }: &Callback, id: TypeId) -> String {
        let (outer, outer_awaits) = (std::mem::take(&mut self.statements), std::mem::take(&mut self.awaits));
        let takes = |position: usize| if position == 0 { ("a", "a") } else { ("_, b", "b") };
        let read = |name: &str| key.as_ref().map_or(name.into(), |key| member(name, key));
        let (a, b) = (read("a"), read("b"));
        let (parameters, result) = match does {
            Behaviour::Return(value) => ("", self.value(value, id)),
            Behaviour::Argument(position) => (takes(*position).0, read(takes(*position).1)),
            Behaviour::Compare(sign) => ("a, b", format!("({a} < {b} ? {} : {a} > {b} ? {sign} : 0)", -sign)),
            Behaviour::Above(value) => ("a", format!("{a} > {}", self.value(value, ANY))),
            Behaviour::Equal(value) => ("a", format!("{a} === {}", self.value(value, ANY))),
            Behaviour::Invoke(position, value) => {
                (takes(*position).0, format!("{}({})", takes(*position).1, self.value(value, ANY)))
            }
            Behaviour::Assign(key, value) => ("a", format!("void ({} = {})", member("a", key), self.value(value, ANY))),
            Behaviour::Throw(message) => ("", block(&[format!("throw new Error({});", quote(message))])),
        };
        let mut statements = std::mem::replace(&mut self.statements, outer);
        let body = if !statements.is_empty() {
            statements.push(format!("return {result};"));
            block(&statements)
        } else if result.starts_with('{') && !matches!(does, Behaviour::Throw(_)) {
            format!("({result})")
        } else {
            result
        };
        let is_async = std::mem::replace(&mut self.awaits, outer_awaits) || *r#async;
        format!("{}({parameters}) => {body}", if is_async { "async " } else { "" })
    }
}

fn collection(class: &str, items: &[String]) -> String {
    format!("new {class}({})", if items.is_empty() { String::new() } else { list("[]", items) })
}

fn regexp(source: &str, flags: &str) -> String {
    let is_plain = source.chars().all(|part| part.is_ascii_graphic() && part != '/') && !source.starts_with('*');
    if !source.is_empty() && is_plain && flags.chars().all(|flag| flag.is_ascii_lowercase()) {
        format!("/{source}/{flags}")
    } else {
        format!("new RegExp({}, {})", quote(source), quote(flags))
    }
}

/// The argument of `new Date`: in ISO form where the year has four digits and is not before 1970.
fn moment(time: Number) -> String {
    const YEAR_10000: f64 = 253_402_300_800_000.0;
    if !(0.0..YEAR_10000).contains(&time.0) {
        return time.to_string();
    }
    let text = humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(time.0 as u64)).to_string();
    quote(&text.replace(".000Z", "Z").replace("T00:00:00Z", ""))
}
