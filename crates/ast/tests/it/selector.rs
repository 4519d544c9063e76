use espalier_ast::selector::summarize;
use espalier_ast::{Field, Kind, NodeId, Path, Place, Selector, Tree, parse};

/// The nodes that `matches` accepts, asked one by one.
fn one_by_one(selector: &Selector, tree: &Tree, ancestors: &mut Vec<Place>, id: NodeId, found: &mut Vec<NodeId>) {
    if selector.matches(tree, ancestors, Some(id)) {
        assert_eq!(Path::through(tree, ancestors).resolve(tree), Ok(id));
        found.push(id);
    }
    for (place, child) in tree.children(id) {
        ancestors.push(place);
        one_by_one(selector, tree, ancestors, child, found);
        ancestors.pop();
    }
}

/// `expected` lists the matches: identifiers by their names, others by their kinds.
#[track_caller]
fn check(selector: &str, source: &str, expected: &str) {
    let (selector, tree) = (selector.parse::<Selector>().unwrap(), parse(source, None).unwrap());
    let found = selector.find(&tree);
    let label =
        |&id: &NodeId| if tree.kind(id) == Kind::Identifier { tree.name(id).as_str() } else { tree.kind(id).name() };
    assert_eq!(found.iter().map(label).collect::<Vec<_>>().join(" "), expected);
    let mut asked = Vec::new();
    one_by_one(&selector, &tree, &mut Vec::new(), Tree::ROOT, &mut asked);
    assert_eq!(asked, found);
    assert!(found.iter().all(|&id| selector.kinds().contains(tree.kind(id))));
    assert!(found.is_empty() || selector.filter().admits(&summarize(&tree)));
}

#[track_caller]
fn refused(selector: &str, expected: &str) {
    let message = selector.parse::<Selector>().unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn kinds_and_fields() {
    check("*", "a", "Program ExpressionStatement a");
    check("Loop, Class", "while (a) class_; class B {}", "WhileStatement ClassDeclaration");
    check(":function", "({ m() {}, a: () => 1 })", "ObjectMethod ArrowFunctionExpression");
    check(".test", "if (a) b; c ? d : e", "a c");
    check(".callee.object", "a.b(c.d)", "a");
    check(
        "ClassDeclaration > FunctionExpression.superClass",
        "class A extends function () {} {}",
        "FunctionExpression",
    );
}

#[test]
fn combinators() {
    check("IfStatement Identifier", "a; if (b) c", "b c");
    check("IfStatement>Identifier", "a; if (b) c", "b");
    check("Identifier Identifier", "a", "");
    check("Literal + Identifier", "f(a, 1, b, c)", "b");
    check("Literal ~ Identifier", "f(a, 1, b, c); 1 + d", "b c");
    check("BlockStatement > IfStatement Identifier", "{ if (a) if (b) c } if (d);", "a b c");
    check("EmptyStatement ~ * Identifier", "a;; b; { c }", "b c");
}

#[test]
fn attributes() {
    check(r#"ForStatement CallExpression[callee.name="eval"] > .arguments"#, "for (;;) eval(a), f(b); eval(c)", "a");
    check("[operator='+'] > .left", "a + b; c - d", "a");
    check("BinaryExpression[operator!=+] > .left", "a + b; c - d", "c");
    check("Function[async] > .id", "async function a() {} function b() {}", "a");
    check("[async=false] > .id", "async function a() {} function b() {}", "b");
    check("[arguments.length>1] > .callee", "a(1); b(1, 2)", "b");
    check("[arguments.length <= 1] > .callee", "a(1); b(1, 2)", "a");
    check("[arguments.0.value=1] > .callee", "a(1); b('1'); c()", "a");
    check(r#"[arguments.0.value="é\n\""] > .callee"#, r#"a('\xe9\n"'); b('é')"#, "a");
    check("[init.type=ThisExpression] > .id", "var a = this, b = 1, c", "a");
    check("VariableDeclarator[init=null] > .id", "var a = this, c", "c");
    check("[name=/^A\\/?\\d/i]", "a1; A2; ba3", "a1 A2");
    check("[pattern=a][flags=/g/]", "/a/gi; /a/", "RegExpLiteral");
    check("TemplateLiteral[quasis.0.value.raw=x]", "`x`; `y`", "TemplateLiteral");
    check("[value=true]", "true; false; 1", "BooleanLiteral");
}

#[test]
fn classes() {
    check("Identifier:not(.callee, [name=c])", "a(b, c)", "b");
    check(":is(IfStatement, Loop) > .test", "if (a); while (b); c ? 1 : 2", "a b");
    check(
        "Function:has(Loop ThisExpression) > .id",
        "function a() { for (;;) this } while (1) { function b() { this } }",
        "a",
    );
    check("CallExpression:has(> Literal) > .callee", "a(1); b([1])", "a");
    check("Identifier:has(+ Literal)", "f(a, b, 1, c)", "b");
    check("Identifier:has(~ Literal)", "f(a, b, 1, c)", "a b");
    check("Identifier:first-child", "f(a, b, c)", "a");
    check("Identifier:last-child", "f(a, b, c)", "c");
    check("Identifier:nth-child(3), Identifier:nth-last-child(3)", "[a, , c]", "a c");
}

#[test]
fn a_tree_under_construction() {
    let mut tree = Tree::default();
    let [class, body, property, call] =
        [Kind::ClassDeclaration, Kind::ClassBody, Kind::ClassProperty, Kind::CallExpression].map(|kind| tree.add(kind));
    let ancestors = [(Tree::ROOT, Field::Body), (class, Field::Body), (body, Field::Body), (property, Field::Value)]
        .map(|(parent, field)| Place::new(parent, field));
    for (selector, undrawn, drawn) in [
        ("ClassProperty > .value", true, true),
        ("Class :first-child > *", true, true),
        ("Class :not(.key)", true, true),
        (":is(.value, Literal)", true, true),
        ("Class CallExpression", false, true),
        (".value:not(Literal)", false, true),
        (".value[arguments.length=0]", false, true),
        ("Class:has(CallExpression) .value", false, true),
        (".value[callee.name=f]", false, false),
        ("Loop .value", false, false),
    ] {
        let matches = |node| selector.parse::<Selector>().unwrap().matches(&tree, &ancestors, node);
        assert_eq!((matches(None), matches(Some(call))), (undrawn, drawn), "{selector}");
    }
}

#[test]
fn the_summary_rules_trees_out() {
    let summary = summarize(&parse("class A extends B {} for (;;) f(function () {}, 'x', 1 + 2)", None).unwrap());
    for selector in [
        "WhileStatement",
        "ClassDeclaration > FunctionExpression.superClass",
        "ForStatement CallExpression[callee.name=eval]",
        "Function[async]",
        "[operator='-'], [value='y'], [value=3]",
        "Class:has(Method)",
    ] {
        assert!(!selector.parse::<Selector>().unwrap().filter().admits(&summary), "{selector}");
    }
}

#[test]
fn nothing_backtracks() {
    let source = format!("{}a{}", "[".repeat(60), "]".repeat(60));
    check(&format!("Loop {}", "* ".repeat(40)), &source, "");
    check(&format!("{}Loop{}", ":has(* ".repeat(16), ")".repeat(16)), &source, "");
}

#[test]
fn refusals() {
    refused(
        "IfStatement > BinaryExpresion",
        "column 15: unknown node kind `BinaryExpresion`; the nearest is `BinaryExpression`",
    );
    refused(".superclass", "the nearest is `superClass`");
    refused("CallExpression[callee.nmae=f]", "column 23: unknown attribute `nmae`; the nearest is `name`");
    refused("IfStatement[callee]", "unknown attribute `callee`");
    refused("BinaryExpression[operator='***']", "unknown operator `***`; the nearest is `**`");
    refused("[type=Identifer]", "the nearest is `Identifier`");
    refused(":frist-child", "the nearest is `first-child`");
    refused("ClassDeclaration > ClassMethod", "column 20: `ClassMethod` can never match here");
    refused("Literal:function", "can never match");
    refused("", "found the end");
    refused("Loop >", "found the end");
    refused("Loop)", "expected the end of the selector");
    refused("Loop\u{1b}[2J", "found ` [2J`");
    refused("[name='a]", "expected `'`");
    refused("[name=/(/]", "column 8");
    refused("[value<a]", "expected a number");
    refused(":nth-child(0)", "a position from 1");
    refused(&":not(".repeat(17), "at most 16 deep");
    refused(&"* ".repeat(3000), "at most 4096 bytes");
}
