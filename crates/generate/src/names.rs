//! Names for what the generator declares. Each is a letter and a number that no other name in the program has.

use std::sync::LazyLock;

use espalier_ast::{Kind, Name, Tree};

/// Interning takes a lock, so the names that nearly every program uses are made once.
const PREPARED: u32 = 512;

/// What a name is for, which its letter tells a reader.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Variable,
    Function,
    Class,
    /// A loop's counter, which nothing else assigns to.
    Counter,
    Label,
    Private,
}

const LETTERS: [char; 6] = ['v', 'f', 'C', 'i', 'L', 'p'];

static NAMES: LazyLock<Vec<[Name; LETTERS.len()]>> =
    LazyLock::new(|| (0..PREPARED).map(|number| LETTERS.map(|letter| spell(letter, number))).collect());

fn spell(letter: char, number: u32) -> Name {
    Name::from(&format!("{letter}{number}"))
}

/// Hands out unused names.
#[derive(Clone, Copy, Debug, Default)]
pub struct Namer {
    next: u32,
}

impl Namer {
    /// A namer for adding to this program.
    pub fn after(tree: &Tree) -> Self {
        let mut next = 0;
        tree.walk(Tree::ROOT, &mut |_, node| {
            if tree.kind(node) == Kind::Identifier {
                let number = tree.name(node).strip_prefix(LETTERS).and_then(|digits| digits.parse::<u16>().ok());
                next = next.max(number.map_or(0, |number| u32::from(number) + 1));
            }
        });
        Self { next }
    }

    pub fn fresh(&mut self, purpose: Purpose) -> Name {
        let number = self.next;
        self.next += 1;
        NAMES.get(number as usize).map_or_else(|| spell(LETTERS[purpose as usize], number), |row| row[purpose as usize])
    }
}

/// People call their counters `i` too, which suits.
pub fn is_counter(name: Name) -> bool {
    name.strip_prefix('i').is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()))
}

/// A name that is interned once.
macro_rules! name {
    ($text:literal) => {{
        static NAME: std::sync::LazyLock<espalier_ast::Name> = std::sync::LazyLock::new(|| $text.into());
        *NAME
    }};
}
pub(crate) use name;
