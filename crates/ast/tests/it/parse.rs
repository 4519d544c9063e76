use espalier_ast::{SourceType, parse, to_json};

use crate::tree;

#[track_caller]
fn refuses(source: &str, position: (usize, usize), words: &str) {
    let error = parse(source, None).expect_err(source);
    assert_eq!((error.line, error.column), position, "{error}");
    assert!(error.message.contains(words), "{error}");
}

#[test]
fn errors_name_their_place() {
    refuses("a;\n  b +;", (2, 6), "Unexpected token");
    refuses("\u{feff}a;\r\n\r\n'é' +;", (3, 6), "Unexpected token");
    refuses("\u{feff}+;", (1, 2), "Unexpected token");
    refuses("let a;\nlet a;", (2, 5), "declared twice: `");
    refuses("a;\n/(?<a>.)\\k<b>/", (2, 9), "regular expression");
    refuses("return", (1, 1), "return");
}

#[test]
fn the_error_comes_from_the_grammar_that_was_meant() {
    refuses("import a from 'm';\nlet b, b;", (2, 8), "declared twice: `");
    refuses("with (a);\nlet b, b;", (2, 8), "declared twice: `");
    refuses("await a;\nb +;", (2, 4), "Unexpected token");
    refuses("with (a);\nexport {};", (1, 1), "with");
}

#[test]
fn early_errors_are_exact_where_oxc_is_not() {
    tree("function f() {} { var f; }");
    tree("{ function f() {} } let f;");
    tree("'use strict'; [a = eval] = b");
    refuses("a: b: continue a;", (1, 7), "label");
    refuses("function f() { await using a = b }", (1, 16), "await");
    refuses("'use strict'; for (eval in a);", (1, 20), "`eval`");
    refuses("let a; try {} catch (a) { var a }", (1, 31), "`a`");
}

#[test]
fn a_call_is_a_target_only_where_annex_b_says() {
    refuses("a() = 1; a()++; b +;", (1, 20), "Unexpected token");
    refuses("a() = 1; b + a() = 1", (1, 10), "Cannot assign");
    refuses("'use strict'; a() = 1", (1, 15), "cannot be assigned");
    refuses("a() &&= 1", (1, 1), "cannot be assigned");
    refuses("({ a: b() } = c)", (1, 7), "cannot be assigned");
    for source in ["[a()] = b", "[a() = 1] = b", "new a() = 1", "a?.() = 1", "import(a) = 1", "(a, b()) = 1"] {
        assert!(parse(source, None).is_err(), "{source}");
    }
}

#[test]
fn proposals_are_refused_by_name() {
    refuses("a;\n@b class C {}", (2, 1), "decorator");
    refuses("class A { accessor b }", (1, 11), "accessor");
    refuses("import defer * as a from 'm'", (1, 1), "import phase");
    refuses("import.source(a)", (1, 1), "import phase");
    refuses("import 'm' assert { a: 'b' }", (1, 1), "assertion");
}

#[test]
fn messages_hold_no_control_characters() {
    refuses("a;\u{1b}[2J", (1, 3), "\u{fffd}");
}

#[test]
fn a_script_is_tried_first() {
    assert!(!tree("await (a)").is_module());
    assert!(tree("await a").is_module());
    assert!(tree("import.meta").is_module());
    assert!(parse("a", Some(SourceType::Module)).unwrap().is_module());
    assert!(parse("export {}", Some(SourceType::Script)).is_err());
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean = "#!/bin/engine\n// comment\nlet a = `b\nc`, d = 'e\\\nf'\n<!-- g\n";
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(to_json(&tree(&saved)), to_json(&tree(clean)));
}
