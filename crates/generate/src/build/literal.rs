//! Literals and templates.

use espalier_ast::string::{escape, unescape};
use espalier_ast::{Field, Flag, Kind, NodeId};

use super::Builder;
use crate::config::Literal;
use crate::knowledge::{Key, Want};
use crate::text::{self, NumberKind, TextKind};
use crate::weights::draw;

/// Engines treat whole numbers near zero alike, and large ones mostly cost time.
const NEAR_ZERO: i64 = 16;
const TEMPLATE_PIECES: [(&str, Option<&str>); 7] = [
    ("", Some("")),
    ("a", Some("a")),
    (" $", Some(" $")),
    ("\\n\\`", Some("\\n`")),
    ("\\u{1f600}\\x41", Some("\\ud83d\\ude00A")),
    ("\u{e9}\n", Some("\\u00e9\\n")),
    ("\\unicode", None),
];

impl Builder<'_> {
    pub fn literal(&mut self, kind: Kind, want: Want) -> Option<NodeId> {
        if let Some(node) = self.pooled_literal(kind) {
            return Some(node);
        }
        let config = &self.model.config;
        match kind {
            Kind::NumericLiteral => self.wanted_number(want),
            Kind::StringLiteral => self.wanted_text(want).map(|text| self.string(&text)),
            Kind::BigIntLiteral => {
                let size = config.numbers.draw(&mut self.rng)?;
                let digits = text::bigint(&mut self.rng, size);
                Some(self.tree.add_text(kind, &digits, None))
            }
            Kind::RegExpLiteral => {
                let regexp = text::regexp(&mut self.rng, &self.model.regexp);
                Some(self.tree.add_text(kind, &regexp.pattern, Some(&regexp.flags)))
            }
            Kind::DirectiveLiteral => {
                let value = if self.chance(0.95) { "use strict" } else { "use asm" };
                Some(self.tree.add_text(kind, value, None))
            }
            Kind::BooleanLiteral => {
                let node = self.tree.add(kind);
                self.draw_flag(node, Flag::Value, true);
                Some(node)
            }
            Kind::TemplateLiteral => self.template(),
            _ => Some(self.tree.add(kind)),
        }
    }

    /// `text` is in escaped form.
    pub fn string(&mut self, text: &str) -> NodeId {
        self.tree.add_text(Kind::StringLiteral, text, None)
    }

    /// The grammar has no negative literals, so one is a negation.
    pub fn number(&mut self, value: f64) -> Option<NodeId> {
        if value.is_sign_positive() {
            return Some(self.tree.add_number(value));
        }
        let negation = self.tree.add(Kind::UnaryExpression);
        self.put(negation, Field::Argument, |this| this.number(-value)).and(Some(negation))
    }

    pub fn extreme_number(&mut self) -> Option<NodeId> {
        let size = self.model.config.numbers.draw_where(&mut self.rng, |kind| kind != NumberKind::Medium)?;
        let value = text::number(&mut self.rng, size);
        let is_negative = size == NumberKind::Small || self.chance(0.25);
        self.number(if is_negative { -value } else { value })
    }

    pub fn damaged_text(&mut self, want: Want) -> Option<NodeId> {
        let whole = self.wanted_text(want)?;
        let damaged = text::damage(&mut self.rng, &whole);
        Some(self.string(&damaged))
    }

    /// A string that the regular expression likely matches.
    pub fn subject(&mut self, regexp: NodeId) -> NodeId {
        let (pattern, flags) = self.tree.texts(regexp);
        let subject = text::subject(&mut self.rng, pattern, flags.unwrap_or_default());
        self.string(&subject)
    }

    pub fn tagged_template(&mut self) -> Option<NodeId> {
        let node = self.tree.add(Kind::TaggedTemplateExpression);
        self.fill(node, Field::Tag, Want::FUNCTION)?;
        self.put(node, Field::Quasi, Self::template).and(Some(node))
    }

    fn template(&mut self) -> Option<NodeId> {
        let is_tagged = self.slot().1 == Field::Quasi;
        let node = self.tree.add(Kind::TemplateLiteral);
        let quasis = self.within(node, Field::Quasis, |this| this.table().exact_count.then(|| this.draw_count()));
        let count = quasis.map(|quasis| quasis.saturating_sub(1));
        let count = self.put_list(node, Field::Expressions, count, |this, _| this.expression(Want::Textual));
        for _ in 0..=count {
            // Only a tag may see an escape that is invalid.
            let (raw, cooked) =
                *self.rng.choice(&TEMPLATE_PIECES[..TEMPLATE_PIECES.len() - usize::from(!is_tagged)])?;
            self.append(node, Field::Quasis, |this| Some(this.tree.add_text(Kind::TemplateElement, raw, cooked)))?;
        }
        Some(node)
    }

    fn pooled_literal(&mut self, kind: Kind) -> Option<NodeId> {
        let pool = self.steering.tables(self.tables).node(kind).pool.as_ref()?;
        Some(match draw(&mut self.rng, pool.iter().map(|(literal, weight)| (literal, *weight)))? {
            Literal::Number(number) => self.tree.add_number(*number),
            Literal::Text(first, second) => self.tree.add_text(kind, first, second.as_deref()),
        })
    }

    fn wanted_number(&mut self, want: Want) -> Option<NodeId> {
        let may_negate = !self.table().exact && self.table().allowed.contains(Kind::UnaryExpression);
        let value = match want {
            Want::Integer(min, max) => {
                let min = if may_negate { min } else { min.max(0).min(max) };
                let near = 0.clamp(min, max);
                let range = match self.rng.u8(..8) {
                    0 => min..=min,
                    1 => max..=max,
                    2 | 3 => min..=max,
                    _ => min.max(near - NEAR_ZERO)..=max.min(near + NEAR_ZERO),
                };
                self.rng.i64(range) as f64
            }
            Want::Key => self.rng.u8(..10).into(),
            _ => {
                let size = self.model.config.numbers.draw(&mut self.rng)?;
                let value = text::number(&mut self.rng, size);
                if may_negate && self.chance(0.15) { -value } else { value }
            }
        };
        self.number(value)
    }

    /// In escaped form.
    fn wanted_text(&mut self, want: Want) -> Option<String> {
        let strings = &self.model.config.strings;
        let kind = match want {
            Want::Word(words) => return self.rng.choice(self.catalog.wants.words(words)).cloned(),
            Want::Source => return self.source().map(|source| escape(&source)),
            Want::Key => {
                let (Key::Name(name) | Key::Symbol(name)) = self.free_key(false);
                return Some(escape(&name));
            }
            Want::Text(kind) => kind,
            Want::Numeric => TextKind::Number,
            _ => strings.draw(&mut self.rng)?,
        };
        strings.allows(kind).then(|| text::string(&mut self.rng, kind, &self.model.regexp))
    }

    /// A literal that is close to an existing one.
    pub fn nearby_literal(&mut self, literal: NodeId) -> Option<NodeId> {
        match self.tree.kind(literal) {
            Kind::NumericLiteral => {
                let value = self.tree.number(literal);
                let nearby = self.rng.choice([value + 1.0, (value - 1.0).abs(), value * 2.0, value / 2.0, 0.0])?;
                self.number(nearby)
            }
            Kind::StringLiteral if unescape(self.tree.text(literal)).next().is_some() => {
                let damaged = text::damage(&mut self.rng, self.tree.text(literal));
                Some(self.string(&damaged))
            }
            _ => None,
        }
    }
}
