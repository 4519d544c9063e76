//! Small replacements for the suites' assertion libraries.
//!
//! A prelude runs before every descendant of a test, so it gets only the pieces that the test names.
//! In a file under `stand-ins/`, a piece is a paragraph. Its `// for:` lines list the names that it
//! defines, and it is repeated for each with that name in place of `NAME`. Pieces are ES5, valid in
//! strict mode, and an assignment comes after what it reads.

use std::collections::HashSet;
use std::sync::LazyLock;

pub static TEST262: LazyLock<StandIns> = LazyLock::new(|| StandIns::read(include_str!("../../stand-ins/test262.js")));
pub static MJSUNIT: LazyLock<StandIns> = LazyLock::new(|| StandIns::read(include_str!("../../stand-ins/mjsunit.js")));

pub struct StandIns(Vec<Piece>);

struct Piece {
    /// `assertTrue`, or `assert.throws` for a member.
    name: &'static str,
    code: String,
}

impl StandIns {
    fn read(file: &'static str) -> Self {
        let pieces = file.split("\n\n").flat_map(|paragraph| {
            let code: String =
                paragraph.lines().filter(|line| !line.starts_with("//")).flat_map(|line| [line, "\n"]).collect();
            let names =
                paragraph.lines().filter_map(|line| line.strip_prefix("// for:")).flat_map(str::split_whitespace);
            names.map(move |name| Piece { name, code: code.replace("NAME", name) })
        });
        Self(pieces.collect())
    }

    /// The pieces that these sources need, but for the names that they declare themselves.
    ///
    /// It goes by words, not by variables, since tests also assert inside strings for `eval`.
    pub fn needed_by<'a>(&'a self, sources: impl Iterator<Item = &'a str>, declared: &HashSet<&str>) -> String {
        let mut used: HashSet<&str> = sources.flat_map(words).collect();
        let mut needed = vec![false; self.0.len()];
        let is_used = |piece: &Piece, used: &HashSet<&str>| {
            let variable = piece.name.split('.').next().unwrap_or_default();
            !declared.contains(variable) && words(piece.name).all(|word| used.contains(word))
        };
        while let Some(index) = (0..self.0.len()).find(|&index| !needed[index] && is_used(&self.0[index], &used)) {
            needed[index] = true;
            used.extend(words(&self.0[index].code));
        }
        self.0.iter().zip(needed).filter(|(_, needed)| *needed).map(|(piece, _)| piece.code.as_str()).collect()
    }
}

fn words(source: &str) -> impl Iterator<Item = &str> {
    source.split(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '$')).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use espalier_ast::{SourceType, parse};

    use super::*;

    #[test]
    fn all_pieces_together_are_a_valid_module() {
        for stand_ins in [&TEST262, &MJSUNIT] {
            let all: String = stand_ins.0.iter().map(|piece| piece.code.as_str()).collect();
            parse(&all, Some(SourceType::Module)).unwrap();
        }
    }

    #[test]
    fn only_what_is_used_and_not_declared_is_taken() {
        let check = |source: &str, declared: &[&str], expected: &str| {
            assert_eq!(TEST262.needed_by([source].into_iter(), &declared.iter().copied().collect()), expected);
        };
        check("1 + 1", &[], "");
        check("sameValue", &[], "");
        check("eval('$DONE()')", &[], "function $DONE() {}\n");
        check("assert.sameValue(1, 1)", &[], "function assert() {}\nassert.sameValue = function () {};\n");
        check("let assert; assert.sameValue(1, 1)", &["assert"], "");
    }
}
