use espalier_ast::{Kind, Name, Tree, check, parse};

use crate::{nodes, programs, tree};

/// The program is valid until each `x` in it is renamed to `name`.
#[track_caller]
fn refuses_renaming(source: &str, name: &str, reason: &str) {
    let mut tree = tree(source);
    assert_eq!(check(&tree), Ok(()));
    for (_, id) in nodes(&tree) {
        if tree.kind(id) == Kind::Identifier && tree.name(id) == "x" {
            tree.set_name(id, Name::from(name));
        }
    }
    assert_eq!(check(&tree).map_err(|error| error.reason), Err(reason));
    assert!(parse(&source.replace('x', name), Some(tree.source_type())).is_err());
}

#[test]
fn accepts_what_parses() {
    assert_eq!(check(&Tree::default()), Ok(()));
    for source in programs() {
        assert_eq!(check(&tree(source)), Ok(()), "{source}");
    }
}

#[test]
fn refuses_redeclarations() {
    for source in [
        "let a; var x",
        "let a; { { var x } }",
        "{ var a; function x() {} }",
        "{ function a() {} function* x() {} }",
        "function f(a) { let x }",
        "function f(a, x) { 'use strict' }",
        "function f(a, x = 1) {}",
        "(a, x) => {}",
        "try {} catch ([a]) { var x }",
        "try {} catch (a) { let x }",
        "for (let a;;) var x",
        "switch (0) { case 0: let a; default: let x }",
        "import a from 'm'; function x() {}",
    ] {
        refuses_renaming(source, "a", "this name is declared twice");
    }
}

#[test]
fn refuses_reserved_names() {
    for (source, name) in [
        ("x", "if"),
        ("({ x })", "this"),
        ("function x() { 'use strict' }", "eval"),
        ("'use strict'; [x] = 1", "arguments"),
        ("class A { a = () => x }", "arguments"),
        ("class A { static { x } }", "await"),
        ("async (x) => {}", "await"),
        ("(function* x() {})", "yield"),
        ("function* f() { x: ; }", "yield"),
        ("class x {}", "static"),
    ] {
        refuses_renaming(source, name, "this name is reserved here");
    }
}

#[test]
fn refuses_other_names_that_break_a_rule() {
    refuses_renaming("a.x", "b c", "this name is no identifier");
    refuses_renaming("let [x] = 1", "let", "only `var` can declare `let`");
    refuses_renaming("a: { x: ; }", "a", "this label is already in use");
    refuses_renaming("({ __proto__: 1, x: 2 })", "__proto__", "an object sets `__proto__` twice");
    refuses_renaming("class A { #a; get #x() {} }", "a", "this private name is declared twice");
    refuses_renaming("class A { static x() {} }", "prototype", "a member cannot have this name");
    refuses_renaming("class A { x }", "constructor", "only the constructor is named `constructor`");
}
