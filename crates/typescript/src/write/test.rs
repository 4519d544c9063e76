//! One case as one test.

use std::collections::BTreeSet;

use super::claims::{ROOT, claims, is_quotable, plain_details};
use super::framework::{Claim, Framework, Thrown};
use super::spell::{Import, Speller};
use super::text::{block, brief, is_identifier, list, property};
use crate::case::{Bug, Case};
use crate::catalog::{ANY, Api, Catalog, Form, slot_at};
use crate::node::{Iterated, Outcome};
use crate::value::{UNDEFINED, Value};

const TITLE_PART: usize = 44;
/// `js/runner/session.js` has the same number.
const MOST_YIELDS: usize = 32;

pub struct Test {
    pub title: String,
    pub statements: Vec<String>,
    pub imports: BTreeSet<Import>,
    pub is_async: bool,
    pub asserts: bool,
}

struct Writer<'a> {
    speller: Speller<'a>,
    framework: Framework,
    asserts: bool,
}

pub fn write(catalog: &Catalog, api: &Api, case: &Case, framework: Framework) -> Test {
    let mut writer = Writer { speller: Speller::new(catalog, &api.source), framework, asserts: false };
    let outcome = case.outcome.as_ref();
    writer.speller.keeps_order = case.stateful
        || outcome.is_some_and(|outcome| outcome.r#virtual)
        || case.call.contains(|part| matches!(part, Value::Call(call) if catalog.is_awaited(call)));
    match outcome.filter(|_| matches!(case.bug, None | Some(Bug::WrongType))) {
        Some(outcome) => writer.assertions(api, case, outcome),
        None => {
            let call = writer.speller.expression(&case.call);
            let call = outcome.map_or(call.clone(), |outcome| writer.consume(call, outcome));
            writer.perform(&call);
        }
    }
    let Speller { statements, imports, awaits, .. } = writer.speller;
    let is_async =
        awaits || outcome.is_some_and(|outcome| outcome.awaited || outcome.iterated == Some(Iterated::Async));
    Test { title: title(catalog, case), statements, imports, is_async, asserts: writer.asserts }
}

/// The call on one line.
pub fn show_call(catalog: &Catalog, case: &Case) -> String {
    let mut speller = Speller::new(catalog, catalog.api(&case.call.api).map_or("", |api| &api.source));
    let call = speller.expression(&case.call);
    speller.statements.push(call);
    brief(&speller.statements.join("\n"), 240)
}

/// What the call does, as in `returns 3`.
pub fn show_outcome(catalog: &Catalog, case: &Case, width: usize) -> String {
    let Some(outcome) = case.outcome.as_ref().filter(|_| case.bug != Some(Bug::NeverSettles)) else {
        return if case.outcome.is_some() { "never settles" } else { "hangs or runs out of memory" }.into();
    };
    let verb = match (outcome.threw(), outcome.awaited) {
        (true, true) => "rejects with",
        (true, false) => "throws",
        (false, true) => "resolves to",
        (false, false) if outcome.iterated.is_some() => "yields",
        (false, false) => "returns",
    };
    let what = match &outcome.value {
        Value::Undefined(()) if !outcome.threw() && outcome.before != outcome.after => {
            let is_own = outcome.before.receiver != outcome.after.receiver;
            return if is_own { "changes the object" } else { "changes an argument" }.into();
        }
        Value::This(()) => "itself".into(),
        Value::Error { name, .. } if width <= TITLE_PART => name.clone(),
        Value::Error { name, message, .. } => format!("{name}: {message}"),
        Value::Object(object) if let Some(class) = object.class.as_ref().filter(|class| !class.is_empty()) => {
            format!("{} {class}", if class.starts_with(['A', 'E', 'I', 'O']) { "an" } else { "a" })
        }
        Value::Opaque(kind) => if kind == "function" { "a function" } else { "an object" }.into(),
        value => Speller::new(catalog, "").value(value, ANY),
    };
    format!("{verb} {}", brief(&what, width))
}

fn title(catalog: &Catalog, case: &Case) -> String {
    let mut speller = Speller::new(catalog, "");
    let args = brief(&speller.arguments(&case.call, Some("itself")).join(", "), TITLE_PART);
    let given = match &case.call.receiver {
        _ if !args.is_empty() => format!(" for {args}"),
        Some(Value::After { steps, .. }) if let Some(Value::Call(last)) = steps.last() => {
            catalog.api(&last.api).map_or(String::new(), |api| format!(" after {}", api.name))
        }
        _ => String::new(),
    };
    let is_setter = catalog.api(&case.call.api).is_some_and(|api| api.form == Form::Setter);
    match case.bug {
        None if is_setter && case.outcome.as_ref().is_some_and(|outcome| !outcome.threw()) => {
            format!("can be set to {args}")
        }
        None => format!("{}{given}", show_outcome(catalog, case, TITLE_PART)),
        Some(Bug::Crash) => format!("does not crash{given}"),
        Some(Bug::Hang) => format!("ends{given}"),
        Some(Bug::NeverSettles) => format!("settles{given}"),
        Some(Bug::WrongType) => format!("keeps to its declared type{given}"),
    }
}

impl Writer<'_> {
    fn assertions(&mut self, api: &Api, case: &Case, outcome: &Outcome) {
        let (call, Outcome { before, after, value, .. }) = (&case.call, outcome);
        let shows_change = |speller: &Speller, after, before| {
            !claims(&mut Speller::new(speller.catalog, ""), after, Some(before), None).is_empty()
        };
        let is_named = matches!(value, Value::This(()))
            || matches!(api.form, Form::Setter)
            || shows_change(&self.speller, &after.receiver, &before.receiver);
        let receiver = self.speller.receiver(call, is_named);
        let mut args = self.speller.arguments(call, receiver.as_deref());
        let mut changed: Vec<_> = receiver
            .iter()
            .filter(|_| is_named)
            .map(|name| (name.clone(), &after.receiver, &before.receiver))
            .collect();
        for (index, (spelled, (after, before))) in args.iter_mut().zip(after.args.iter().zip(&before.args)).enumerate()
        {
            if shows_change(&self.speller, after, before) {
                if !is_identifier(spelled) {
                    let wish = slot_at(&api.parameters, index).map_or("value", |slot| &slot.name);
                    *spelled = self.speller.declare(wish, spelled);
                }
                changed.push((spelled.clone(), after, before));
            }
        }
        let expression = match &receiver {
            Some(receiver) if api.is_iteration() && outcome.iterated == Some(Iterated::Sync) => receiver.clone(),
            _ => self.speller.call(call, receiver.as_deref(), &args),
        };

        if case.bug == Some(Bug::WrongType) {
            let (actual, wrong) = (self.consume(expression, outcome), self.speller.value(value, ANY));
            return if value.is_data() {
                self.assert(&actual, &Claim::Differs(wrong))
            } else {
                self.refute(&actual, value)
            };
        }
        if outcome.threw() {
            self.throws(expression, case, outcome);
        } else if *value == UNDEFINED
            && (matches!(api.form, Form::Setter) || !changed.is_empty())
            && outcome.iterated.is_none()
        {
            let statement = self.consume(expression, outcome);
            self.perform(&statement);
        } else {
            let actual = self.consume(expression, outcome);
            self.result(&actual, value, receiver.as_deref());
        }
        for (name, after, before) in changed {
            for (subject, claim) in claims(&mut self.speller, after, Some(before), None) {
                self.assert_about(&name, &subject, claim);
            }
        }
    }

    /// The expression for what was recorded: the call awaited, or iterated to its end.
    fn consume(&mut self, call: String, outcome: &Outcome) -> String {
        match outcome.iterated {
            _ if outcome.awaited => format!("await {call}"),
            Some(Iterated::Sync) if !outcome.endless => format!("[...{call}]"),
            Some(kind) => {
                let items = self.speller.declare("items", "[]");
                let push = format!("{items}.push(item)");
                let body = if outcome.endless { format!("if ({push} === {MOST_YIELDS}) break") } else { push };
                let keyword = if kind == Iterated::Async { "for await" } else { "for" };
                self.speller.statements.push(format!("{keyword} (const item of {call}) {body};"));
                items
            }
            None => call,
        }
    }

    /// Evaluates an expression for its effect. One that is a name has had its effect.
    fn perform(&mut self, expression: &str) {
        if !is_identifier(expression) {
            let void = if expression.starts_with('[') { "void " } else { "" };
            self.speller.statements.push(format!("{void}{expression};"));
        }
    }

    fn result(&mut self, actual: &str, value: &Value, receiver: Option<&str>) {
        let mut found = claims(&mut self.speller, value, None, receiver);
        if found.is_empty() {
            found.push((ROOT.into(), Claim::Differs("undefined".into())));
        }
        let is_whole = found.len() == 1
            && (found[0].0 == ROOT || found[0].0 == format!("typeof {ROOT}"))
            && !matches!(found[0].1, Claim::InstanceOf(_));
        let name =
            if is_whole || is_identifier(actual) { actual.to_owned() } else { self.speller.declare("result", actual) };
        for (subject, claim) in found {
            self.assert_about(&name, &subject, claim);
        }
    }

    /// Fails for as long as the result has the parts that it had.
    fn refute(&mut self, actual: &str, value: &Value) {
        let name = self.speller.declare("result", actual);
        let found = claims(&mut self.speller, value, None, None);
        let same = found.into_iter().filter_map(|(subject, claim)| match claim {
            Claim::Is(expected) | Claim::Equals(expected) => {
                Some((subject.replace(ROOT, &name), expected.replace(ROOT, &name)))
            }
            _ => None,
        });
        let (subjects, expected): (Vec<_>, Vec<_>) = same.unzip();
        self.assert(&list("[]", &subjects), &Claim::Differs(list("[]", &expected)));
    }

    fn throws(&mut self, call: String, case: &Case, outcome: &Outcome) {
        if let Value::Error { name, message, details } = &outcome.value
            && outcome.iterated != Some(Iterated::Async)
            && !outcome.endless
        {
            let call = if outcome.iterated.is_some() { format!("[...{call}]") } else { call };
            let message = Some(message.as_str()).filter(|message| !case.crashed && is_quotable(message));
            let details =
                plain_details(details).map(|(key, value)| property(key, &self.speller.value(value, ANY))).collect();
            self.asserts = true;
            return self.speller.statements.push(self.framework.throws(
                &call,
                outcome.awaited,
                Thrown { name, message, details, is_crash: case.crashed },
            ));
        }
        let caught = self.speller.declare("thrown", "[]");
        let outer = std::mem::take(&mut self.speller.statements);
        let last = self.consume(call, outcome);
        self.perform(&last);
        let attempt = std::mem::replace(&mut self.speller.statements, outer);
        self.speller.statements.push(format!(
            "try {} catch (error) {}",
            block(&attempt),
            block(&[format!("{caught}.push(error);")])
        ));
        self.assert(&format!("{caught}.length"), &Claim::Is("1".into()));
        for (subject, claim) in claims(&mut self.speller, &outcome.value, None, None) {
            self.assert_about(&format!("{caught}[0]"), &subject, claim);
        }
    }

    fn assert_about(&mut self, name: &str, subject: &str, claim: Claim) {
        let claim = if let Claim::Is(expected) = claim { Claim::Is(expected.replace(ROOT, name)) } else { claim };
        self.assert(&subject.replace(ROOT, name), &claim);
    }

    fn assert(&mut self, subject: &str, claim: &Claim) {
        self.asserts = true;
        self.speller.statements.push(self.framework.assert(subject, claim));
    }
}
