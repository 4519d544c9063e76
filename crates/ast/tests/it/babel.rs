//! Our trees against those of the real Babel.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use espalier_ast::{Kind, KindSet, Tree, print, to_json};

use crate::{nodes, programs, tree};

/// For each source, how Babel's tree differs from the one beside it. Empty where they are equal.
pub fn differences(cases: &[(String, Tree)]) -> Vec<String> {
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/tools");
    let babel = tools.join("node_modules/@babel/parser");
    assert!(babel.exists(), "Babel is missing: run `npm ci` in tests/tools first");
    let mut node = Command::new("node");
    node.arg(tools.join("compare-with-babel.js")).arg(babel).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut node = node.spawn().expect("the tests need Node.js on PATH");
    let mut input = node.stdin.take().unwrap();
    for (source, tree) in cases {
        let (source, source_type) = (serde_json::Value::from(source.as_str()), tree.source_type());
        let request = format!("{{\"source\":{source},\"sourceType\":\"{source_type}\",\"tree\":{}}}\n", to_json(tree));
        input.write_all(request.as_bytes()).unwrap();
    }
    drop(input);
    let output = String::from_utf8(node.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(output.lines().count(), cases.len());
    output.lines().map(str::to_owned).collect()
}

#[test]
fn trees_equal_babels_before_and_after_printing() {
    let sources = programs().flat_map(|source| [source.to_owned(), source.replace('\n', "\r\n")]);
    let cases = sources.flat_map(|source| {
        let tree = tree(&source);
        [(print(&tree), tree.clone()), (source, tree)]
    });
    let cases: Vec<_> = cases.collect();
    for (difference, (source, _)) in differences(&cases).iter().zip(&cases) {
        assert!(difference.is_empty(), "{difference} in\n{source}");
    }
}

#[test]
fn the_programs_use_every_kind() {
    let kinds = |tree: Tree| nodes(&tree).into_iter().map(move |(_, id)| tree.kind(id));
    let used: KindSet = programs().map(tree).flat_map(kinds).collect();
    assert_eq!(KindSet::ALL.minus(used), KindSet::of(&[Kind::Program]));
}
