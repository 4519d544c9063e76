use espalier_ast::{Kind, parse};
use espalier_generate::config::{Anchor, Lock};
use espalier_generate::{Mutator, Plan};

const SAMPLE: &str = "let a = 1; if (a < 2) f();";
const PLAN: &str = r#"
[[rule]]
at = "body[0]"
lock = "subtree"

[[rule]]
at = "body[1].test"
weight = 10
nodes.BinaryExpression = { operator = { "<" = 1, ">=" = 1 }, mutations = { operator = 1 } }

[[rule]]
match = "Call"
mutators = { insert = 2 }
"#;

#[test]
fn reads_and_finds_its_places() {
    let (plan, sample) = (Plan::parse(PLAN).unwrap(), parse(SAMPLE, None).unwrap());
    plan.check(&sample).unwrap();
    let kinds: Vec<_> = plan.rules.iter().flat_map(|rule| rule.place.find(&sample)).map(|id| sample.kind(id)).collect();
    assert_eq!(kinds, [Kind::VariableDeclaration, Kind::BinaryExpression, Kind::CallExpression]);
    assert_eq!((plan.rules[0].lock, plan.rules[1].weight), (Some(Lock::Subtree), Some(10.0)));
    let mutators = plan.rules[2].mutators.as_ref().unwrap();
    assert_eq!([Mutator::Insert, Mutator::Replace].map(|mutator| mutators.get(mutator)), [2.0, 0.0]);
}

#[test]
fn moved_paths_are_written() {
    let original = Plan::parse(PLAN).unwrap();
    let moved = original.with_paths(|path| (path.to_string() != "body[0]").then(|| "body[4].test".parse().unwrap()));
    for copy in [moved.to_toml(), serde_json::to_string(&moved).unwrap()].map(|text| Plan::parse(&text).unwrap()) {
        assert_eq!(copy.rules.len(), 2);
        assert_eq!(copy.rules[0].place, Anchor::At("body[4].test".parse().unwrap()));
        assert_eq!(copy.rules[0].nodes, original.rules[1].nodes);
        assert_eq!(copy.rules[1].place, original.rules[2].place);
    }
}

#[test]
fn refusals() {
    let sample = parse(SAMPLE, None).unwrap();
    for (rule, expected) in [
        ("at = 'body[1].alternate'", "rule[0].at: stops matching after `body[1]` (IfStatement): `alternate` is empty"),
        ("at = 'bdoy[0]'", "rule[0].at: unknown field `bdoy`; the nearest is `body`"),
        ("match = 'Loop'", "rule[0].match: `Loop` matches nothing in the sample"),
        ("lock = 'node'", "rule[0]: a rule needs either"),
        ("at = 'Program'\nmatch = '*'", "rule[0]: a rule needs either"),
        ("match = '*'\nlock = 'tree'", "rule[0].lock: unknown lock `tree`; the nearest is `subtree`"),
        ("match = '*'\nweight = -1", "rule[0].weight: expected a weight"),
        ("match = '*'\nmutators = { insert = 0 }", "rule[0].mutators: this leaves the table no choice"),
    ] {
        let checked = Plan::parse(&format!("[[rule]]\n{rule}")).and_then(|plan| plan.check(&sample));
        let message = checked.unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}
