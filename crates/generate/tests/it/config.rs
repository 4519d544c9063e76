use std::time::Duration;

use espalier_ast::{Field, Flag, Kind};
use espalier_generate::config::{Count, Literal, MAX_TEXT_BYTES, Part};
use espalier_generate::text::RegExpPart;
use espalier_generate::weights::Weights;
use espalier_generate::{Config, Mutator};

const EXAMPLE: &str = r#"
name = "example"
sourceType = "module"

[nodes.WithStatement]
weight = 0

[nodes.BinaryExpression]
weight = 5
operator = { "**" = 3, ">>>" = 1 }
left = { CallExpression = 2, Identifier = 1 }

[nodes.FunctionDeclaration]
async = 0.5
params = { count = [1, 3] }
mutations = { generator = 2, body = 1 }

[nodes."Class*n"]
superClass = { FunctionExpression = 3, none = 1 }

[nodes.StringLiteral]
value = { "\"\\\n\u007f é" = 1, "" = 2 }

[nodes.NumericLiteral]
value = [1.0715660391465826e-75, 0.30000000000000004, 5e-324, "Infinity"]

[[rule]]
match = "ClassProperty > .value"
nodes.CallExpression.weight = 20

[[rule]]
match = "Loop"
nodes.Literal.weight = 2

[mutators]
splice = 2

[regexp]
"flag_*" = 0
flag_g = 1

[builtins]
"Array*" = 2
Array = 3

[idiom_files]
mine = """
function a() {}
"""

[execution]
flags = ["--expose-gc"]
optional_flags = { "--no-lazy" = 0.2 }
timeout = "250ms"
"#;

#[track_caller]
pub fn config(text: &str) -> Config {
    Config::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn refused(text: &str, place: &str, reason: &str) {
    let error = Config::parse(text).unwrap_err();
    assert!(error.place == place && error.reason.contains(reason), "{error}");
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

/// Shorthand means the same as its long form.
#[track_caller]
fn same(short: &str, long: &str) {
    let settings = |text| {
        let mut nodes = config(&format!("[nodes]\n{text}")).nodes;
        nodes.retain(|_, settings| *settings != Default::default());
        nodes
    };
    assert_eq!(settings(short), settings(long));
}

#[test]
fn reads_every_section() {
    let config = config(EXAMPLE);
    let (binary, function) = (&config.nodes[&Kind::BinaryExpression], &config.nodes[&Kind::FunctionDeclaration]);
    assert_eq!(config.nodes[&Kind::Program].choice, Some(vec![("module", 1.0)]));
    assert_eq!((binary.weight, &binary.choice), (Some(5.0), &Some(vec![("**", 3.0), (">>>", 1.0)])));
    assert_eq!(function.flags[&Flag::Async], 0.5);
    assert_eq!(function.fields[&Field::Params].count, Some(Count { min: 1, max: 3 }));
    assert_eq!(function.mutations, Some(vec![(Part::Field(Field::Body), 1.0), (Part::Flag(Flag::Generator), 2.0)]));
    assert_eq!(
        config.nodes[&Kind::ClassExpression].fields[&Field::SuperClass].kinds,
        Some(vec![(Some(Kind::FunctionExpression), 3.0), (None, 1.0)])
    );
    assert_eq!(config.rules[0].selector.to_string(), "ClassProperty > .value");
    assert_eq!(config.rules[0].nodes[&Kind::CallExpression].weight, Some(20.0));
    assert_eq!(config.mutators.get(Mutator::Splice), 2.0 * Weights::default().get(Mutator::Splice));
    assert!(config.regexp.allows(RegExpPart::FlagG) && !config.regexp.allows(RegExpPart::FlagI));
    assert_eq!(["Array", "Array.from", "Map"].map(|name| config.builtins.of(name)), [3.0, 2.0, 1.0]);
    assert_eq!(config.execution.timeout, Some(Duration::from_millis(250)));
    assert_eq!(config.execution.optional_flags["--no-lazy"], 0.2);
}

#[test]
fn every_form_of_a_file_gives_the_same_configuration() {
    let original = config(EXAMPLE);
    let json = serde_json::to_string_pretty(&original).unwrap();
    let from_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let texts = [original.to_toml(), from_windows(EXAMPLE), from_windows(&json)];
    for copy in texts.iter().map(|text| config(text)).chain([serde_json::from_str(&json).unwrap()]) {
        assert_eq!(format!("{copy:?}"), format!("{original:?}"));
    }
    assert_eq!(Config::default().to_toml(), "");
}

#[test]
fn groups_and_patterns() {
    same("Class.weight = 2", "ClassDeclaration.weight = 2\nClassExpression.weight = 2");
    same("'For*'.weight = 2\nForStatement.weight = 3", "For.weight = 2\n'ForS*'.weight = 3");
    same("For.weight = 2\nLoop.weight = 3", "For.weight = 2\n'*While*'.weight = 3");
    same("Loop.await = true", "ForOfStatement.await = 1");
    same("For.init = 'none'", "ForStatement.init = { none = 1 }");
    same("Program.body = { Loop = 3, For = 1 }", "Program.body = { '*While*' = 3, 'For*' = 1 }");
    same("Function.body = ['NullLiteral']", "ArrowFunctionExpression.body = { NullLiteral = 1 }");
    same("Statement.body.count = 2", "BlockStatement.body.count = [2, 2]");
    same("'*'.operator = ['??', '**']", "LogicalExpression.operator = '??'\nBinaryExpression.operator = '**'");
    same(
        "Call.arguments.count = 1\nCallExpression.arguments = 'Literal'",
        "OptionalCallExpression.arguments.count = 1\nCallExpression.arguments = { count = 1, Literal = 1 }",
    );
}

#[test]
fn pools() {
    let text = |first: &str, second: Option<&str>| Literal::Text(first.into(), second.map(Into::into));
    for (kind, setting, expected) in [
        (Kind::NumericLiteral, "value = [0.5]", Literal::Number(0.5)),
        (Kind::NumericLiteral, "value = { 0xff = 1 }", Literal::Number(255.0)),
        (Kind::StringLiteral, r#"value = ['é"']"#, text(r#"\u00e9\""#, None)),
        (Kind::BigIntLiteral, "value = [7]", text("7", None)),
        (Kind::DirectiveLiteral, "value = ['use strict']", text("use strict", None)),
        (Kind::RegExpLiteral, "pattern = ['a+']", text("a+", Some(""))),
        (Kind::RegExpLiteral, "pattern = ['/a/gi']", text("a", Some("gi"))),
    ] {
        assert_eq!(config(&format!("nodes.{kind}.{setting}")).nodes[&kind].pool, Some(vec![(expected, 1.0)]));
    }
}

#[test]
fn unknown_names_are_refused_with_the_nearest() {
    for (key, value, nearest) in [
        ("node", "{}", "nodes"),
        ("nodes.BinaryExpresion", "{}", "BinaryExpression"),
        ("nodes.loop", "{}", "Loop"),
        ("nodes.IfStatement.tset", "'Literal'", "test"),
        ("nodes.Loop.wieght", "1", "weight"),
        ("nodes.BinaryExpression.operator.\"***\"", "1", "**"),
        ("nodes.BinaryExpression.left.CallExpresion", "1", "CallExpression"),
        ("nodes.BinaryExpression.mutations.operater", "1", "operator"),
        ("nodes.CallExpression.arguments.cuont", "1", "count"),
        ("nodes.IfStatement.test.ClassDeclaration", "1", "ClassExpression"),
        ("sourceType", "'modul'", "module"),
        ("mutators.splise", "1", "splice"),
        ("program.dept", "1", "depth"),
        ("execution.memory", "1", "memory_mb"),
    ] {
        refused(&format!("{key} = {value}"), key, &format!("is `{nearest}`"));
    }
    refused("[[rule]]\nmatch = 'Lop'", "rule[0].match", "is `Loop`");
    refused("[[rule]]\nmatsh = 'Loop'", "rule[0].matsh", "is `match`");
    refused("[[rule]]\nmatch = 'Loop'\nnodes.Clas = {}", "rule[0].nodes.Clas", "is `Class`");
}

#[test]
fn bad_values_are_refused() {
    for (key, value, reason) in [
        ("nodes.Loop.weight", "-1", "a weight from 0"),
        ("nodes.Loop.weight", "nan", "a weight from 0"),
        ("nodes.Loop.weight", "inf", "a weight from 0"),
        ("nodes.Loop.weight", "1e300", "a weight from 0"),
        ("nodes.Function.async", "1.5", "a probability from 0 to 1"),
        ("nodes.\"*Nothing\"", "{}", "matches no node kind"),
        ("nodes.IfStatement.test.none", "1", "is required"),
        ("nodes.IfStatement.test.Loop", "1", "cannot stand in `test`"),
        ("nodes.IfStatement.test.count", "1", "not a list"),
        ("nodes.IfStatement.test", "{ Literal = 0 }", "no choice"),
        ("nodes.IfStatement.test", "{}", "no choice"),
        ("nodes.UpdateExpression.operator", "{ '++' = 0 }", "no choice"),
        ("nodes.SequenceExpression.expressions.count", "1", "from 2 to 10000"),
        ("nodes.Program.body.count", "1000000000", "from 0 to 10000"),
        ("nodes.Program.body.count", "[3, 1]", "[least, most]"),
        ("nodes.NumericLiteral.value", "-1", "UnaryExpression"),
        ("nodes.NumericLiteral.value", "'NaN'", "is no NumericLiteral"),
        ("nodes.NumericLiteral.value", "inf", "finite"),
        ("nodes.BigIntLiteral.value", "1.5", "is no BigIntLiteral"),
        ("nodes.RegExpLiteral.pattern", "'('", "is no RegExpLiteral"),
        ("nodes.RegExpLiteral.pattern", "'/a/; f()'", "is no RegExpLiteral"),
        ("mutators", "{ '*' = 0 }", "no choice"),
        ("builtins.Array", "{ from = 2 }", "needs quotes"),
        ("program.size", "0", "from 1"),
        ("execution.timeout", "250", "a duration"),
        ("execution.timeout", "'0s'", "a duration"),
        ("idiom_files.\"a/b\"", "''", "letters"),
        ("name", "\"\\u001b[2J\"", "control characters"),
        ("\"\\u001b[2J\"", "1", "unknown key"),
    ] {
        refused(&format!("{key} = {value}"), key, reason);
    }
    refused("sourceType = 'module'\nnodes.Program.sourceType = 'script'", "sourceType", "keep one");
    refused("[[rule]]", "rule[0]", "needs a selector");
}

#[test]
fn bad_text_is_refused() {
    refused("[nodes]\n é = ", "line 2, column 2", "");
    refused("{\n\"name\": null}", "line 2, column 12", "null");
    refused(r#"{"name": "a", "name": "b"}"#, "line 1, column 20", "duplicate");
    refused(&" ".repeat(MAX_TEXT_BYTES + 1), "line 1", "1 MiB");
    for deep in
        [format!("a = {}", "[".repeat(100_000)), r#"{"a":"#.repeat(100_000), format!("{}a=1", "a.".repeat(100_000))]
    {
        assert!(Config::parse(&deep).is_err());
    }
}

#[test]
fn the_json_schema_offers_the_keys_that_are_read() {
    let schema = Config::json_schema();
    let keys =
        |schema: &serde_json::Value| schema["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let mut tables = vec![(String::new(), &schema)];
    for section in ["program", "execution", "mutators", "strings", "numbers", "regexp"] {
        tables.push((format!("{section}."), &schema["properties"][section]));
    }
    let nodes = schema["definitions"]["nodes"]["properties"].as_object().unwrap();
    tables.extend(nodes.iter().map(|(name, table)| (format!("nodes.{name}."), table)));
    assert!(tables.len() > Kind::COUNT);
    for (place, table) in tables {
        for key in keys(table) {
            let error = Config::parse(&format!("{place}{key} = [[]]")).unwrap_err();
            assert!(error.reason.starts_with("expected"), "{error}");
        }
    }
}
