//! Checks the node names and selectors in Markdown, such as a model writes.

use espalier_ast::schema::groups;
use espalier_ast::spelling::{quoted, unknown};
use espalier_ast::{Kind, Selector};

/// The endings of other trees' node names that no kind here has, as in ESTree's `MethodDefinition`.
const FOREIGN_ENDINGS: [&str; 2] = ["Definition", "Node"];

/// What is wrong, once each. A word that only looks like a node's name passes in prose if `material` has it, as V8's
/// class `FunctionLiteral` may.
pub fn check_vocabulary(markdown: &str, material: &str) -> Vec<String> {
    let is_invented = |word: &&str| looks_like_node(word) && !is_node(word) && !material.contains(word);
    let names = words(markdown).filter(is_invented);
    let names = names.map(|word| unknown("node", word, groups::names().map(|(name, _)| name)));
    let selectors = code_lines(markdown).filter(|code| looks_like_selector(code)).filter_map(|code| {
        code.parse::<Selector>().err().map(|error| format!("{} is no valid selector: {error}", quoted(code)))
    });
    let mut faults: Vec<_> = names.chain(selectors).collect();
    faults.sort();
    faults.dedup();
    faults
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The lines of code spans and fenced blocks. A fence is an odd number of backticks too.
fn code_lines(markdown: &str) -> impl Iterator<Item = &str> {
    markdown.split('`').skip(1).step_by(2).flat_map(str::lines).map(str::trim)
}

fn is_node(word: &str) -> bool {
    groups::names().any(|(name, _)| name == word)
}

/// Capitalised words run together, the last of which also ends a kind's name. A plural counts too.
fn looks_like_node(word: &str) -> bool {
    let ending = |name: &'static str| name.rfind(char::is_uppercase).filter(|&at| at > 0).map(|at| &name[at..]);
    let mut endings = Kind::ALL.iter().filter_map(|kind| ending(kind.name())).chain(FOREIGN_ENDINGS);
    let is_plural_of_node = word.strip_suffix('s').is_some_and(is_node);
    let singular = word.strip_suffix('s').unwrap_or(word);
    word.starts_with(char::is_uppercase)
        && !word.contains('_')
        && !is_plural_of_node
        && endings.any(|ending| [word, singular].iter().any(|word| word.len() > ending.len() && word.ends_with(ending)))
}

/// It begins as a selector does, has a node's name and more, and is not plainly JavaScript, C++ or TOML.
fn looks_like_selector(code: &str) -> bool {
    let first = words(code).next().unwrap_or_default();
    let rest = &code[first.len()..];
    let is_other_language = ["(", ".prototype", "::", " ="].iter().any(|mark| rest.starts_with(mark));
    let is_setting = code.contains(" = ") && !code.contains('[');
    code.starts_with(|c: char| c.is_uppercase() || matches!(c, '.' | ':' | '*'))
        && !rest.is_empty()
        && !is_other_language
        && !is_setting
        && (code.contains(" > ") || words(code).any(|word| is_node(word) || looks_like_node(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_wrong_is_named() {
        for (markdown, fault) in [
            ("A `ClassBody > ClassMethod[static]` in ClassDeclarations, or `Function > .params Call`.", None),
            ("`Function.prototype.call`, `Function(x)`, `ArrayBuffer`, `Parser::ParseBlock`, `a > b`", None),
            ("```toml\nnodes.Loop.weight = 2\n```\nV8 makes a `FunctionLiteral`.", None),
            ("A ClassFieldExpression.", Some("unknown node `ClassFieldExpression`")),
            ("Two `MethodDefinitions`.", Some("unknown node `MethodDefinitions`")),
            ("`nodes.ForEachStatement.weight = 2`", Some("unknown node `ForEachStatement`")),
            ("`ClassDeclaration > ClassMethod`", Some("is no valid selector")),
            ("`Closure > Eval`", Some("is no valid selector")),
            ("```\nCallExpression[calee.name=eval]\n```", Some("is no valid selector")),
            ("`Loop FunctionLiteral`", Some("is no valid selector")),
        ] {
            let faults = check_vocabulary(markdown, "FunctionLiteral* Parser::ParseBlock()");
            assert_eq!(faults.len(), usize::from(fault.is_some()), "{markdown}: {faults:?}");
            assert!(fault.is_none_or(|fault| faults[0].contains(fault)), "{markdown}: {faults:?}");
        }
    }
}
