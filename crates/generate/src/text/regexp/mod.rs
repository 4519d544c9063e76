//! Regular expressions that are valid under their flags, and whose backtracking is at worst polynomial.

mod class;
mod part;
pub(super) mod properties;

use fastrand::Rng;

pub use self::part::RegExpPart;
use self::part::RegExpPart::*;
use super::{grammar, pick};
use crate::weights::{Weights, draw};

/// The weight of a part's absence.
const ABSENT: f32 = 10.0;
/// Keeps Annex B's `\8` and `\9` from being references.
const MAX_CAPTURES: usize = 5;
/// Each loop without a small bound multiplies the worst case by the subject's length.
const MAX_LOOPS: u32 = 2;
/// A count of repetitions that stands for a loop.
const MANY: u32 = 1000;
const NAMES: &[&str] = &["a", "b", "name", "__proto__", "$", "π", "\\u0063", "_1"];

/// The two parts of a `RegExpLiteral`, as plain text.
#[derive(Clone, Debug)]
pub struct RegExp {
    pub pattern: String,
    pub flags: String,
}

/// A literal without any part whose weight is zero. Where no term is left, it is the empty pattern `(?:)`.
pub fn regexp(rng: &mut Rng, weights: &Weights<RegExpPart>) -> RegExp {
    let flags = flags(rng, weights);
    let dialect = match (flags.contains('u'), flags.contains('v')) {
        (true, _) => Dialect::Unicode,
        (_, true) => Dialect::Sets,
        _ => Dialect::AnnexB,
    };
    RegExp { pattern: Writer::new(rng, weights, dialect, flags.contains('i')).pattern(), flags }
}

pub(super) fn pattern_for_any_flags(rng: &mut Rng, weights: &Weights<RegExpPart>) -> String {
    Writer::new(rng, weights, Dialect::Common, false).pattern()
}

pub(super) fn flags(rng: &mut Rng, weights: &Weights<RegExpPart>) -> String {
    let mut flags = String::new();
    for (part, letter) in [FlagD, FlagG, FlagI, FlagM, FlagS, FlagV, FlagU, FlagY].into_iter().zip("dgimsvuy".chars()) {
        if is_present(rng, weights, part) && !(part == FlagU && flags.contains('v')) {
            flags.push(letter);
        }
    }
    flags
}

fn is_present(rng: &mut Rng, weights: &Weights<RegExpPart>, part: RegExpPart) -> bool {
    rng.f32() * (weights.get(part) + ABSENT) < weights.get(part)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    /// What is valid under any flags.
    Common,
    AnnexB,
    Unicode,
    Sets,
}

struct Writer<'a> {
    rng: &'a mut Rng,
    weights: &'a Weights<RegExpPart>,
    dialect: Dialect,
    ignore_case: bool,
    out: String,
    /// How many more terms may be written before groups stop opening.
    budget: u32,
    depth: u32,
    /// How often the current term may repeat, by all the quantifiers around it.
    repeats: u32,
    loops: u32,
    captures: usize,
    /// The groups have the first `named` of these.
    names: Vec<&'static str>,
    named: usize,
    /// A reference came before any group that it could mean, so one of this sort must follow.
    owed: Vec<RegExpPart>,
}

impl<'a> Writer<'a> {
    fn new(rng: &'a mut Rng, weights: &'a Weights<RegExpPart>, dialect: Dialect, ignore_case: bool) -> Self {
        let mut names = NAMES.to_vec();
        names.rotate_left(if rng.bool() { 0 } else { rng.usize(..NAMES.len()) });
        let (budget, out, owed) = (rng.u32(2..10), String::new(), Vec::new());
        let (depth, repeats, loops, captures, named) = (0, 1, 0, 0, 0);
        Self { rng, weights, dialect, ignore_case, out, budget, depth, repeats, loops, captures, names, named, owed }
    }

    fn pattern(mut self) -> String {
        self.disjunction();
        self.budget = 0;
        while let Some(group) = self.owed.pop() {
            if self.captures == 0 || group == NamedGroup && self.named == 0 {
                self.atom(group);
            }
        }
        if self.out.is_empty() { "(?:)".to_owned() } else { self.out }
    }

    fn push(&mut self, text: &str) {
        // A digit would join the number of a `\0` or a `\1` before it.
        if text.starts_with(|c: char| c.is_ascii_digit()) && self.out.ends_with(|c: char| c.is_ascii_digit()) {
            self.out.push('_');
        }
        self.out.push_str(text);
    }

    fn is_present(&mut self, part: RegExpPart) -> bool {
        is_present(self.rng, self.weights, part)
    }

    fn in_loop(&self) -> bool {
        self.repeats >= MANY
    }

    fn disjunction(&mut self) {
        // In a loop, alternatives start with different letters, so that only one of them can match.
        let mut initials = ["a", "b", "c"].into_iter();
        let may_branch = !self.in_loop() || self.weights.allows(Literal);
        let count = if may_branch && self.is_present(Alternation) { pick(self.rng, &[2, 2, 3]) } else { 1 };
        for index in 0..count {
            if index > 0 {
                self.push("|");
            }
            if count > 1 && self.in_loop() {
                self.out.extend(initials.next());
            }
            let lengths: &[u32] = if self.depth == 0 { &[1, 2, 2, 3, 3, 4, 5] } else { &[0, 1, 1, 1, 1, 1, 2, 2, 3] };
            let length = pick(self.rng, lengths).min(self.budget + 1);
            (0..length).for_each(|position| self.term(position == 0, position + 1 == length));
        }
    }

    /// How well a part suits the dialect and what has been written: a factor for its weight.
    fn fitness(&self, part: RegExpPart) -> f32 {
        let unicode = matches!(self.dialect, Dialect::Unicode | Dialect::Sets);
        let may_nest = self.budget > 0 && self.depth < 3;
        let may_capture = may_nest && self.captures < MAX_CAPTURES;
        let allows = |parts: &[RegExpPart]| parts.iter().all(|&part| self.weights.allows(part));
        // Folding the case of a large set takes an engine longer than a whole program otherwise does.
        let if_affordable = if self.ignore_case { 0.1 } else { 1.0 };
        match part {
            Literal | Exotic | CharacterEscape | Dot | ClassEscape | Class | Anchor | WordBoundary => 1.0,
            CodePointEscape => unicode.into(),
            Property if unicode => if_affordable,
            StringProperty if self.dialect == Dialect::Sets && !self.in_loop() => if_affordable,
            ClassString => (self.dialect == Dialect::Sets && !self.in_loop()).into(),
            Legacy => (self.dialect == Dialect::AnnexB).into(),
            Group | Modifiers | Lookahead | Lookbehind => may_nest.into(),
            Capture | NamedGroup => may_capture.into(),
            DuplicateName => (may_capture && !self.in_loop() && allows(&[NamedGroup, Group, Alternation])).into(),
            BackReference if self.captures > 0 => 1.0,
            NamedReference if self.named > 0 => 1.0,
            BackReference if allows(&[Capture]) => 0.03,
            NamedReference if allows(&[NamedGroup]) => 0.02,
            _ => 0.0,
        }
    }

    fn draw(&mut self, factor: impl Fn(RegExpPart) -> f32) -> Option<RegExpPart> {
        let factors: [f32; RegExpPart::COUNT] =
            std::array::from_fn(|index| self.fitness(RegExpPart::ALL[index]) * factor(RegExpPart::ALL[index]));
        self.weights.draw_scaled(self.rng, |part| factors[part as usize])
    }

    fn term(&mut self, first: bool, last: bool) {
        self.budget = self.budget.saturating_sub(1);
        // Away from the pattern's ends, most assertions leave nothing that could match.
        let outermost = self.depth == 0;
        let drawn = self.draw(|part| match part {
            Anchor | WordBoundary if outermost && (first || last) => 1.0,
            Lookbehind if outermost && first => 1.0,
            Lookahead if outermost && last => 1.0,
            ClassString => 0.0,
            Anchor => 0.02,
            WordBoundary | Lookahead | Lookbehind => 0.1,
            _ => 1.0,
        });
        match drawn {
            None => {}
            Some(Anchor) => {
                let at_start = if first == last { self.rng.bool() } else { first };
                self.push(if at_start { "^" } else { "$" });
            }
            Some(WordBoundary) => self.push_one_of(&["\\b", "\\b", "\\B"]),
            Some(Lookbehind) => self.atom(Lookbehind),
            Some(Lookahead) if self.fitness(Legacy) == 0.0 || !self.is_present(Legacy) => self.atom(Lookahead),
            Some(part) => {
                let (quantifier, most) = self.quantifier(part);
                let outer = self.repeats;
                self.repeats = outer.saturating_mul(most.max(1));
                self.atom(part);
                self.repeats = outer;
                self.out.push_str(&quantifier);
            }
        }
    }

    fn push_one_of(&mut self, texts: &[&str]) {
        let text = pick(self.rng, texts);
        self.push(text);
    }

    /// A quantifier, which may be empty, and how often it lets its atom repeat.
    fn quantifier(&mut self, atom: RegExpPart) -> (String, u32) {
        let options = [Quantifier, CountedQuantifier].map(|part| (Some(part), self.weights.get(part)));
        let part = draw(self.rng, options.into_iter().chain([(None, ABSENT)])).flatten();
        // Groups of one name are alternatives that may match the same text.
        let may_loop = self.repeats == 1 && self.loops < MAX_LOOPS && atom != DuplicateName;
        let may_vary = self.repeats <= 4;
        let least = self.rng.u32(..3);
        let (mut text, most) = match (part, self.rng.u8(..8)) {
            (Some(Quantifier), 0..3) if may_loop => ("*".to_owned(), MANY),
            (Some(Quantifier), 3..6) if may_loop => ("+".to_owned(), MANY),
            (Some(Quantifier), _) if may_vary => ("?".to_owned(), 1),
            (None | Some(Quantifier), _) => return (String::new(), 1),
            (_, 0) if may_loop => (format!("{{{least},}}"), MANY),
            (_, 1) if may_loop => {
                let most = pick(self.rng, &[20_u64, 255, 65_536, 2_147_483_647, 4_294_967_296]);
                (format!("{{{},{most}}}", pick(self.rng, &[0, 1, 2, 5, 17])), MANY)
            }
            (_, 3..7) if may_vary => {
                let most = least + self.rng.u32(1..3);
                (format!("{{{least},{most}}}"), most)
            }
            _ => (format!("{{{least}}}"), least),
        };
        self.loops += u32::from(most == MANY);
        if self.is_present(LazyQuantifier) {
            text.push('?');
        }
        (text, most)
    }

    fn atom(&mut self, part: RegExpPart) {
        match part {
            Dot => self.push("."),
            Class => self.class(true),
            Legacy => self.push_rule("legacy_atom"),
            Group => self.group("(?:"),
            Lookahead | Lookbehind => {
                let direction = if part == Lookbehind { "<" } else { "" };
                let opening = format!("(?{direction}{}", pick(self.rng, &['=', '=', '!']));
                self.group(&opening);
            }
            Capture => {
                self.captures += 1;
                self.group("(");
            }
            NamedGroup => {
                let opening = self.name_groups(1);
                self.group(&opening);
            }
            DuplicateName => {
                let opening = self.name_groups(2);
                for before in ["(?:", "|"] {
                    self.push(before);
                    self.group(&opening);
                }
                self.push(")");
            }
            Modifiers => self.modifiers(),
            BackReference => {
                self.owed.push(Capture);
                let number = self.rng.usize(1..=self.captures.max(1));
                self.push(&format!("\\{number}"));
            }
            NamedReference => {
                self.owed.push(NamedGroup);
                let name = pick(self.rng, &self.names[..self.named.max(1)]);
                self.push(&format!("\\k<{name}>"));
            }
            _ => self.set_or_character(part, false),
        }
    }

    fn push_rule(&mut self, rule: &str) {
        let text = grammar::text(self.rng, rule);
        self.push(&text);
    }

    /// The opening of `count` groups that share a new name.
    fn name_groups(&mut self, count: usize) -> String {
        self.captures += count;
        self.named += 1;
        format!("(?<{}>", self.names[self.named - 1])
    }

    fn group(&mut self, opening: &str) {
        self.push(opening);
        self.depth += 1;
        self.disjunction();
        self.depth -= 1;
        self.push(")");
    }

    fn modifiers(&mut self) {
        let modifiers = pick(self.rng, &["i", "i", "-i", "m", "s", "-m", "-s", "ims", "i-ms", "sm-i", "s-"]);
        let outer = self.ignore_case;
        self.ignore_case |= modifiers.starts_with('i');
        self.group(&format!("(?{modifiers}:"));
        self.ignore_case = outer;
    }
}
