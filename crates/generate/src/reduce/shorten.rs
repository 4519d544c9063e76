//! Shorter literals.

use espalier_ast::string::{escape_units, unescape};
use espalier_ast::{Kind, NodeId, Tree, parse};

use super::edit::Substitute;

/// A text is cut in at most this many places for each size of cut.
const MAX_CUTS: usize = 32;

/// What to try instead of a literal, shortest first. Nothing for another node.
pub fn literal(tree: &Tree, node: NodeId) -> Vec<Substitute> {
    let kind = tree.kind(node);
    let text = |first: &str, second: Option<&str>| Substitute::Text(kind, first.to_owned(), second.map(str::to_owned));
    match kind {
        Kind::NumericLiteral => {
            let number = tree.number(node);
            [1.0, (number / 10.0).trunc(), number.trunc()].map(Substitute::Number).into()
        }
        Kind::BigIntLiteral => vec![text("0", None), text("1", None)],
        Kind::TemplateElement => vec![text("", Some(""))],
        Kind::StringLiteral => {
            let units: Vec<u16> = unescape(tree.text(node)).collect();
            cuts(&units).map(|units| text(&escape_units(units), None)).collect()
        }
        Kind::RegExpLiteral => {
            let (pattern, flags) = (tree.text(node), tree.texts(node).1.unwrap_or_default());
            let fewer_flags = flags.chars().map(|flag| (pattern.to_owned(), flags.replace(flag, "")));
            let characters: Vec<char> = pattern.chars().collect();
            let patterns = ["a".to_owned()].into_iter().chain(cuts(&characters).map(String::from_iter));
            let variants = fewer_flags.chain(patterns.map(|pattern| (pattern, flags.to_owned())));
            let valid = variants.filter(|(pattern, flags)| is_regexp(pattern, flags));
            valid.map(|(pattern, flags)| text(&pattern, Some(&flags))).collect()
        }
        _ => Vec::new(),
    }
}

/// The text without one stretch: all of it, then each half, each quarter and so on, with overlaps.
fn cuts<T: Copy>(text: &[T]) -> impl Iterator<Item = Vec<T>> {
    let length = text.len();
    let sizes = std::iter::successors(Some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.take_while(move |&size| size > 0 && length / size <= MAX_CUTS).flat_map(move |size| {
        let step = if length <= MAX_CUTS && size <= 4 { 1 } else { size };
        (0..length).step_by(step).map(move |start| [&text[..start], &text[length.min(start + size)..]].concat())
    })
}

fn is_regexp(pattern: &str, flags: &str) -> bool {
    parse(&format!("(/{pattern}/{flags})"), None).is_ok_and(|tree| {
        tree.any(Tree::ROOT, &mut |node| tree.kind(node) == Kind::RegExpLiteral && tree.text(node) == pattern)
    })
}
