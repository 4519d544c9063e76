use espalier_ast::{Field, Flag, Kind, Name, print, print_into, print_node};

use crate::{first, nodes, programs, tree};

#[track_caller]
fn prints(source: &str, expected: &str) {
    assert_eq!(print(&tree(source)).trim_end(), expected);
}

#[test]
fn one_statement_a_line() {
    let expected = "\
function f(a, b = 1) {
  if (a)
    return { a, b: [1, , 2] };
  else if (b) {
    do
      a++;
    while (a < 9);
  }
  switch (a) {
    case 1:
      break;
    default:
  }
  try {} catch (e) {
    throw e;
  }
}
class A extends B {
  static #a = {
    b: 1,
    get c() {}
  };
}";
    prints(&expected.replace('\n', " "), expected);
}

#[test]
fn parentheses_only_where_needed() {
    prints("((a)) + (b * c) - (d - e)", "a + b * c - (d - e);");
    prints("new (a.b); new (a().b)", "new a.b();\nnew (a().b)();");
    prints("(function () {}())", "(function () {})();");
    prints("a; 'b'", "a;\n(\"b\");");
    prints("- - a, 1..b", "- -a, (1).b;");
}

#[test]
fn literals_have_one_spelling() {
    prints("0x10, 1e400, 1.50, '\0é\\ud800'", r#"16, 1e999, 1.5, "\u0000\u00e9\ud800";"#);
}

#[test]
fn an_else_stays_with_its_if() {
    let mut tree = tree("if (a) { while (b) if (c) d; } else e;");
    let (place, block) = first(&tree, Kind::BlockStatement);
    let before = print(&tree);
    tree.replace(place, tree.child(block, Field::Body));
    assert_eq!(print(&tree), before);
}

#[test]
fn shorthand_needs_key_and_value_to_agree() {
    let mut tree = tree("x = { a }");
    let (_, property) = first(&tree, Kind::ObjectProperty);
    tree.set_name(tree.child(property, Field::Value), Name::from("b"));
    assert_eq!(print(&tree), "x = { a: b };\n");
}

#[test]
fn a_key_that_is_no_word_gets_brackets() {
    let mut tree = tree("x = { [-1]: a[0] }");
    for kind in [Kind::ObjectProperty, Kind::MemberExpression] {
        tree.set_flag(first(&tree, kind).1, Flag::Computed, false);
    }
    assert_eq!(print(&tree), "x = { [-1]: a[0] };\n");
}

#[test]
fn print_into_appends() {
    let mut out = String::from("a;\n");
    print_into(&tree("({})"), &mut out);
    assert_eq!(out, "a;\n({});\n");
}

#[test]
fn any_subtree_prints_as_it_does_in_its_program() {
    let squeezed = |text: String| text.replace([' ', '\n', '(', ')', ';'], "");
    for tree in programs().map(tree) {
        let whole = squeezed(print(&tree));
        for (_, id) in nodes(&tree) {
            assert!(whole.contains(&squeezed(print_node(&tree, id))), "{}", print_node(&tree, id));
        }
    }
}
