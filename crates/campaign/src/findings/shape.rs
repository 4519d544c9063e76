//! What tells two reduced reproducers apart: their syntax and their built-ins, but not their order or their numbers.

use std::collections::BTreeSet;

use espalier_ast::{Kind, Tree};

use crate::protocol::Finding;

/// The reducer gives variables names that are shorter than this.
const SHORTEST_WORD: usize = 3;
/// One does as well as another in most reproducers.
const DECLARATIONS: [&str; 3] = ["var", "let", "const"];

#[derive(Default, PartialEq, Eq)]
pub struct Shape {
    /// The keywords and names in the last script.
    words: BTreeSet<String>,
    /// Those in the scripts before it.
    earlier_words: BTreeSet<String>,
    /// Each kind of node, with its operator.
    nodes: BTreeSet<(&'static str, usize)>,
}

impl Shape {
    pub fn of(finding: &Finding) -> Self {
        let mut nodes = BTreeSet::new();
        for tree in finding.scripts().filter_map(|script| espalier_ast::parse(script, None).ok()) {
            tree.walk(Tree::ROOT, &mut |_, node| match tree.kind(node) {
                Kind::VariableDeclaration => {}
                kind => _ = nodes.insert((kind.name(), tree.choice_index(node))),
            });
        }
        let earlier_words = finding.earlier.iter().flat_map(|script| words(script)).collect();
        Self { words: words(&finding.reproducer).collect(), earlier_words, nodes }
    }

    /// Whether a program has all of the words. This is asked at each repeat, so it parses nothing.
    pub fn fits(&self, program: &str) -> bool {
        self.words.iter().all(|word| program.contains(word))
    }
}

fn words(script: &str) -> impl Iterator<Item = String> {
    let is_word = |word: &&str| {
        word.len() >= SHORTEST_WORD && word.starts_with(char::is_alphabetic) && !DECLARATIONS.contains(word)
    };
    script.split(|char: char| !char.is_alphanumeric()).filter(is_word).map(String::from)
}
