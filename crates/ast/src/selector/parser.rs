//! Reads a selector, and refuses one that the schema shows to be mistaken.

use std::cmp::Ordering;

use regex_lite::RegexBuilder;

use super::attribute::{Attribute, Comparison, Key, Value, properties};
use super::{Chain, Reach, Relation, Selector, SelectorError, Step, Test, subject_kinds};
use crate::schema::groups;
use crate::spelling::{printable, quoted, unknown};
use crate::{Field, Kind, KindSet};

const MAX_BYTES: usize = 4096;
/// How deep `:not`, `:is` and `:has` may nest.
const MAX_NESTING: usize = 16;
const MAX_COMPILED_REGEX_BYTES: usize = 1 << 16;

const PSEUDO_CLASSES: &[&str] =
    &["not", "is", "matches", "has", "first-child", "last-child", "nth-child", "nth-last-child"];
/// The groups that esquery spells in this way.
const GROUP_CLASSES: &[&str] = &["statement", "expression", "declaration", "function", "pattern"];

type Parsed<T> = Result<T, SelectorError>;

pub(super) fn parse(source: &str) -> Parsed<Selector> {
    let mut parser = Parser { source, rest: source, nesting: 0, reach: Reach::Ancestors };
    if source.len() > MAX_BYTES {
        return Err(parser.error(format!("a selector may have at most {MAX_BYTES} bytes")));
    }
    let alternatives = parser.chains(false)?;
    if !parser.rest.is_empty() {
        return Err(parser.expected("the end of the selector"));
    }
    Ok(Selector { source: source.to_owned(), alternatives, reach: parser.reach })
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    source: &'a str,
    rest: &'a str,
    nesting: usize,
    reach: Reach,
}

/// Chains and steps.
impl Parser<'_> {
    /// Within `:has`, a chain `is_relative`: it may begin with a combinator.
    fn chains(&mut self, is_relative: bool) -> Parsed<Vec<Chain>> {
        let mut chains = vec![self.chain(is_relative)?];
        while self.eat(",") {
            chains.push(self.chain(is_relative)?);
        }
        Ok(chains)
    }

    fn chain(&mut self, is_relative: bool) -> Parsed<Chain> {
        let mut chain = Chain::new();
        loop {
            let is_spaced = self.skip_spaces();
            if !chain.is_empty() && (self.rest.is_empty() || self.rest.starts_with([',', ')'])) {
                return Ok(chain);
            }
            let combinator = if is_relative || !chain.is_empty() { self.combinator() } else { None };
            if combinator.is_none() && !is_spaced && !chain.is_empty() {
                return Err(self.expected("a space, `>`, `+`, `~` or `,`"));
            }
            let start = *self;
            let step = self.step(combinator.unwrap_or(Relation::Descendant))?;
            let parents = chain.last().filter(|_| step.relation == Relation::Child).map(|parent| parent.kinds);
            let needs_parent = parents.is_some() || !step.fields.is_empty();
            if step.kinds.is_empty() || needs_parent && step.triples(parents.unwrap_or(KindSet::ALL)).next().is_none() {
                let text = quoted(start.until(self));
                return Err(
                    start.error(format!("{text} can never match here: no tree has such a node in such a place"))
                );
            }
            chain.push(step);
        }
    }

    fn combinator(&mut self) -> Option<Relation> {
        let symbols = [(">", Relation::Child), ("+", Relation::NextSibling), ("~", Relation::LaterSibling)];
        let (_, relation) = symbols.into_iter().find(|(symbol, _)| self.eat(symbol))?;
        if relation != Relation::Child {
            self.reach = self.reach.max(Reach::Siblings);
        }
        self.skip_spaces();
        Some(relation)
    }

    fn step(&mut self, relation: Relation) -> Parsed<Step> {
        let start = *self;
        let mut step = Step { relation, kinds: KindSet::ALL, fields: Vec::new(), tests: Vec::new() };
        if !self.eat("*") && self.rest.starts_with(char::is_alphabetic) {
            step.kinds = self.name("node kind", groups::names())?;
        }
        loop {
            if self.eat(".") {
                step.fields.push(self.name("field", Field::ALL.iter().map(|&field| (field.name(), field)))?);
            } else if self.eat("[") {
                step.tests.push(Test::Attribute(self.attribute(step.kinds)?));
            } else if self.eat(":") {
                self.pseudo_class(&mut step)?;
            } else if start.until(self).is_empty() {
                return Err(self.expected("a node kind, `*`, `.field`, `[attribute]` or `:class`"));
            } else {
                return Ok(step);
            }
        }
    }

    fn pseudo_class(&mut self, step: &mut Step) -> Parsed<()> {
        let name = self.name("class", PSEUDO_CLASSES.iter().chain(GROUP_CLASSES).map(|&name| (name, name)))?;
        if let Some((_, kinds)) = groups::NAMED.iter().find(|(group, _)| group.eq_ignore_ascii_case(name)) {
            step.kinds = step.kinds.intersection(*kinds);
            return Ok(());
        }
        let test = match name {
            "first-child" => Test::FromStart(0),
            "last-child" => Test::FromEnd(0),
            "nth-child" => Test::FromStart(self.position()?),
            "nth-last-child" => Test::FromEnd(self.position()?),
            "not" => Test::Not(self.nested(false)?),
            "has" => {
                self.reach = Reach::Everything;
                Test::Has(self.nested(true)?)
            }
            _ => {
                let chains = self.nested(false)?;
                step.kinds = step.kinds.intersection(subject_kinds(&chains));
                Test::Is(chains)
            }
        };
        step.tests.push(test);
        Ok(())
    }

    fn nested(&mut self, is_relative: bool) -> Parsed<Vec<Chain>> {
        if self.nesting == MAX_NESTING {
            return Err(self.error(format!("selectors may nest at most {MAX_NESTING} deep")));
        }
        self.expect("(")?;
        self.nesting += 1;
        let chains = self.chains(is_relative)?;
        self.nesting -= 1;
        self.expect(")")?;
        Ok(chains)
    }

    fn position(&mut self) -> Parsed<usize> {
        self.expect("(")?;
        self.skip_spaces();
        let start = *self;
        let position = self.word().parse::<usize>().ok().and_then(|position| position.checked_sub(1));
        let position = position.ok_or_else(|| start.expected("a position from 1"))?;
        self.expect(")")?;
        Ok(position)
    }
}

/// Attributes.
impl Parser<'_> {
    fn attribute(&mut self, kinds: KindSet) -> Parsed<Attribute> {
        self.skip_spaces();
        let (path, owners) = self.keys(kinds)?;
        self.skip_spaces();
        let symbol = ["!=", "<=", ">=", "=", "<", ">"].into_iter().find(|symbol| self.eat(symbol));
        self.skip_spaces();
        let start = *self;
        let comparison = match symbol {
            None => Comparison::Present,
            Some("=" | "!=") if self.eat("/") => self.regex()?,
            Some("=" | "!=") => {
                let value = self.value()?;
                check_word(&path, owners, &value).map_err(|reason| start.error(reason))?;
                Comparison::Equal(value)
            }
            Some(symbol) => {
                let Value::Number(bound) = self.value()? else { return Err(start.expected("a number")) };
                let side = if symbol.starts_with('<') { Ordering::Less } else { Ordering::Greater };
                Comparison::Order { bound, side, inclusive: symbol.ends_with('=') }
            }
        };
        self.expect("]")?;
        Ok(Attribute { path, comparison, negated: symbol == Some("!=") })
    }

    /// A dotted path from a node of these kinds, and the kinds that its last key may be asked of.
    fn keys(&mut self, mut kinds: KindSet) -> Parsed<(Vec<Key>, KindSet)> {
        let mut path = Vec::new();
        loop {
            let owners = kinds;
            let mut ahead = *self;
            let word = ahead.word();
            let inner = word.parse().ok().map(Key::Index).or((word == "length").then_some(Key::Length));
            if let Some(key) = inner.filter(|_| !path.is_empty()) {
                *self = ahead;
                path.push(key);
            } else if kinds == KindSet::of(&[Kind::TemplateElement]) && self.eat("value.") {
                // Babel keeps `raw` and `cooked` in an object of their own.
                continue;
            } else {
                let names = owners.iter().flat_map(|kind| {
                    kind.spec().fields.iter().map(|spec| spec.field.name()).chain(properties(kind)).chain(["type"])
                });
                let name = self.name("attribute", names.map(|name| (name, name)))?;
                let field = Field::from_name(name);
                let specs = owners.iter().filter_map(|kind| kind.field(field?));
                kinds = specs.fold(KindSet::EMPTY, |kinds, spec| kinds.union(spec.accepts));
                path.push(Key::Name(name, field));
            }
            if !self.eat(".") {
                return Ok((path, owners));
            }
        }
    }

    fn value(&mut self) -> Parsed<Value<'static>> {
        if let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            return Ok(Value::Text(unescape(self.delimited(quote)?).into()));
        }
        let word = self.take_while(|character| character != ']' && !character.is_whitespace());
        Ok(match word {
            "" => return Err(self.expected("a value")),
            "null" => Value::Null,
            "true" | "false" => Value::Bool(word == "true"),
            _ => match word.parse() {
                Ok(number) if !word.starts_with(char::is_alphabetic) => Value::Number(number),
                _ => Value::Text(word.to_owned().into()),
            },
        })
    }

    fn regex(&mut self) -> Parsed<Comparison> {
        let start = *self;
        let mut builder = RegexBuilder::new(self.delimited("/")?);
        let flags = self.take_while(|flag| "ims".contains(flag));
        builder.case_insensitive(flags.contains('i')).multi_line(flags.contains('m'));
        let regex = builder.dot_matches_new_line(flags.contains('s')).size_limit(MAX_COMPILED_REGEX_BYTES).build();
        regex.map(Comparison::Regex).map_err(|error| start.error(error.to_string().chars().map(printable).collect()))
    }
}

/// Refuses a value that `type`, `operator`, `kind` or `sourceType` never has.
fn check_word(path: &[Key], owners: KindSet, value: &Value) -> Result<(), String> {
    let (Some(&Key::Name(name, _)), Value::Text(word)) = (path.last(), value) else { return Ok(()) };
    let choices = owners.iter().filter_map(|kind| kind.spec().choice).filter(|choice| choice.name == name);
    let valid: Vec<&str> = match name {
        "type" => Kind::ALL.iter().map(|kind| kind.name()).collect(),
        _ => choices.flat_map(|choice| choice.values).copied().collect(),
    };
    if valid.is_empty() || valid.contains(&&**word) { Ok(()) } else { Err(unknown(name, word, valid)) }
}

fn unescape(text: &str) -> String {
    let mut characters = text.chars();
    let next = || match characters.next()? {
        '\\' => characters.next().map(|escaped| match escaped {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            other => other,
        }),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

/// Tokens.
impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        self.skip_spaces();
        if self.eat(token) { Ok(()) } else { Err(self.expected(&quoted(token))) }
    }

    fn take_while(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|next| !belongs(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn skip_spaces(&mut self) -> bool {
        !self.take_while(char::is_whitespace).is_empty()
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|character| character.is_alphanumeric() || character == '-' || character == '_')
    }

    /// Reads one of the `valid` names, and gives what it stands for.
    fn name<T>(&mut self, what: &str, valid: impl Iterator<Item = (&'static str, T)> + Clone) -> Parsed<T> {
        let start = *self;
        let word = self.word();
        match valid.clone().find(|(name, _)| *name == word) {
            Some((_, meaning)) => Ok(meaning),
            None if word.is_empty() => Err(start.expected("a name")),
            None => Err(start.error(unknown(what, word, valid.map(|(name, _)| name)))),
        }
    }

    /// The text before the next `close` that no backslash escapes.
    fn delimited(&mut self, close: &str) -> Parsed<&'a str> {
        let mut is_escaped = false;
        let text = self.take_while(|character| {
            let belongs = is_escaped || !close.starts_with(character);
            is_escaped = !is_escaped && character == '\\';
            belongs
        });
        self.expect(close)?;
        Ok(text)
    }

    /// The text from here to a later state's position.
    fn until(&self, later: &Self) -> &'a str {
        &self.rest[..self.rest.len() - later.rest.len()]
    }

    fn expected(&self, what: &str) -> SelectorError {
        let found = if self.rest.is_empty() { "the end".to_owned() } else { quoted(self.rest) };
        self.error(format!("expected {what}, found {found}"))
    }

    fn error(&self, reason: String) -> SelectorError {
        SelectorError { column: self.source[..self.source.len() - self.rest.len()].chars().count() + 1, reason }
    }
}
