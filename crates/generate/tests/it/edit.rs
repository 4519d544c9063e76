use espalier_generate::{Config, ConfigError};

use crate::config::config;

#[track_caller]
fn check(edited: Result<Config, ConfigError>, expected: &str) {
    assert_eq!(edited.unwrap().to_toml(), config(expected).to_toml());
}

#[test]
fn set() {
    for (before, key, value, after) in [
        ("", "nodes.Loop.weight", "0", "nodes.Loop.weight = 0"),
        ("", "nodes.*Expression.weight", "2", "nodes.'*Expression'.weight = 2"),
        ("", "execution.timeout", "250ms", "execution.timeout = '250ms'"),
        ("", "builtins.Array.prototype.*", "2", "builtins.'Array.prototype.*' = 2"),
        ("", "nodes.NumericLiteral.value.\"0.5\"", "2", "nodes.NumericLiteral.value = { '0.5' = 2 }"),
        ("", "rule[0].match", "Loop > .body", "rule = [{ match = 'Loop > .body' }]"),
        (
            "rule = [{ match = 'Loop' }, { match = 'Class' }]",
            "rule[0]",
            "{ match = 'For' }",
            "rule = [{ match = 'For' }, { match = 'Class' }]",
        ),
        ("nodes.For.init = { none = 1 }", "nodes.For.init.Literal", "3", "nodes.For.init = { none = 1, Literal = 3 }"),
        (
            "[nodes]\nForOfStatement = { weight = 5, await = 1 }\nFor.weight = 2\nStatement.weight = 3",
            "nodes.Loop.weight",
            "0",
            "[nodes]\nForOfStatement.await = 1\nLoop.weight = 0\nStatement.weight = 3",
        ),
        ("idioms = { 'jit/a' = 2, 'async/*' = 3 }", "idioms.jit/*", "0", "idioms = { 'jit/*' = 0, 'async/*' = 3 }"),
    ] {
        check(config(before).set(key, value), after);
    }
}

#[test]
fn unset() {
    check(config("nodes.For.weight = 2\nname = 'a'").unset("nodes.Loop.weight"), "name = 'a'");
    check(config("nodes.For.init = { none = 1 }").unset("nodes.For.init.none"), "");
    check(config("rule = [{ match = 'Loop' }, { match = 'Class' }]").unset("rule[0]"), "rule = [{ match = 'Class' }]");
}

#[test]
fn refusals() {
    let config = config("nodes.Loop.weight = 2");
    for (edited, expected) in [
        (config.set("nodes.Lop.weight", "1"), "nodes.Lop: unknown node kind `Lop`; the nearest is `Loop`"),
        (config.set("nodes.Loop.weight", "much"), "nodes.Loop.weight: expected a weight"),
        (config.set("nodes.Loop.weight.a", "1"), "is not a table"),
        (config.set("nodes.Loop.body", "{ Loop = "), "the value is not TOML"),
        (config.set("nodes.'Loop", "1"), "a quote is not closed"),
        (config.set("rule[3].match", "Loop"), "the next new rule is `rule[0]`"),
        (config.set(&"a.".repeat(100), "1"), "expected the end of the key"),
        (config.unset("nodes.Loop.wieght"), "the nearest is `nodes.Loop.weight`"),
    ] {
        let message = edited.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_preset_is_merged_and_reviewed_setting_by_setting() {
    let before = config(
        "name = 'mine'
        nodes.For = { weight = 2, init = { none = 1 } }
        execution = { flags = ['-a'], timeout = '1s' }
        rule = [{ match = 'Class' }, { match = 'Loop', nodes.Call.weight = 2 }]",
    );
    let preset = config(
        "name = 'theirs'
        nodes.For.init = { Literal = 1 }
        execution.flags = ['-b']
        rule = [{ match = 'Loop', nodes.Member.weight = 3 }]",
    );
    let after = before.merge(&preset).unwrap();
    let review: String = before.diff(&after).iter().map(ToString::to_string).collect();
    let expected = [
        r#"- execution.flags = ["-a"]"#,
        r#"+ execution.flags = ["-b"]"#,
        "- nodes.For.init = { none = 1 }",
        "+ nodes.For.init = { Literal = 1 }",
        "- rule[1].nodes.Call.weight = 2",
        "+ rule[1].nodes.Member.weight = 3",
    ];
    assert_eq!(review.lines().collect::<Vec<_>>(), expected);
    assert_eq!(after.diff(&after.merge(&preset).unwrap()), []);
}

#[test]
fn presets_are_labelled_and_can_be_combined() {
    let mut combined = Config::default();
    for preset in Config::presets() {
        assert!(preset.description.is_some() && preset.author.is_some());
        assert_eq!(Config::preset(preset.name.as_ref().unwrap()).unwrap().diff(&preset), []);
        let merged = combined.merge(&preset).unwrap();
        assert_ne!(combined.diff(&merged), []);
        combined = merged;
    }
    assert!(Config::preset("class").unwrap_err().reason.ends_with("the nearest is `classes`"));
}
