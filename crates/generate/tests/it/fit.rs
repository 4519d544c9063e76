use std::sync::Arc;

use espalier_ast::{Kind, Tree, parse};
use espalier_generate::description::EngineDescription;
use espalier_generate::fit::{Closeness, closeness, fit, node_mix};
use espalier_generate::{Config, Generator, Model};

fn trees(sources: &[&str]) -> Vec<Tree> {
    sources.iter().map(|source| parse(source, None).unwrap()).collect()
}

fn previews(config: &Config) -> Vec<Tree> {
    let mut generator = Generator::new(Arc::new(Model::new(config, &EngineDescription::default()).unwrap()));
    (0..200).map(|seed| generator.generate(seed).tree).collect()
}

/// The fitted configuration has these lines, one after the other.
#[track_caller]
fn check(samples: &[&str], expected: &str) {
    let text = fit(&trees(samples)).to_toml();
    assert!(text.contains(expected), "{text}");
}

#[test]
fn tables_hold_the_counts_of_the_samples() {
    check(
        &["a + 1", "a + b; 1 * 2"],
        "left = { Identifier = 2, NumericLiteral = 1 }\noperator = { \"*\" = 1, \"+\" = 2 }",
    );
    check(&["if (a); else; if (a);"], "alternate = { EmptyStatement = 1, none = 1 }");
    check(&["[, 1]"], "elements = { NumericLiteral = 1, count = 2, none = 1 }");
    check(&["async () => 1; () => 1; () => 1"], "async = 0.333");
    check(&["export {}"], "sourceType = { module = 1 }");
    check(&[], "idiom_share = 0");
    check(&[""], "body = { count = 0 }");
}

#[test]
fn lengths_keep_their_mean() {
    check(&["f(a); f(a); f(a); f(a, a, a, a, a)"], "count = [1, 3]");
    check(&["f(); f(a, a, a, a); f(a, a, a, a); f(a, a, a, a)"], "count = [2, 4]");
    check(&["f(); f(); f(); f(); f(); f(a)"], "count = [0, 1]");
    check(&[&format!("[{}]", "1,".repeat(20_000))], "count = 10000");
}

#[test]
fn large_samples_give_programs_of_a_useful_size() {
    check(&[&"a;".repeat(20_000)], "body = { ExpressionStatement = 20000, count = 2500 }");
    check(
        &[&format!("(() => {{ {} }})()", "a;".repeat(150))],
        "{ BlockStatement = 3, ExpressionStatement = 1, count = 4 }",
    );
}

#[test]
fn measures() {
    let measure = |samples, previews| closeness(&trees(samples), &trees(previews));
    assert_eq!(measure(&["a; 1"], &["2", "b"]), Closeness { covered: 1.0, distance: 0.0 });
    assert_eq!(measure(&["a; 1"], &["a"]), Closeness { covered: 2.0 / 3.0, distance: 0.25 });
    assert_eq!(measure(&["a"], &[]), Closeness { covered: 0.0, distance: 1.0 });
    assert_eq!(
        node_mix(&trees(&["a", "b; 1"])),
        [(Kind::ExpressionStatement, 3), (Kind::Identifier, 2), (Kind::NumericLiteral, 1)]
    );
}

#[test]
fn fitted_programs_come_near_their_sample() {
    let default = previews(&Config::default());
    for sample in [
        "class A extends function () {} { static x = () => this; ['m'](a = 1) { return a; } } var a = new A();",
        "function f(a, b) { for (let i = 0; i < 9; i++) { if (a > i) b = [i, a]; } return b; } f(1, 'x');",
        "var o = { a: 1, get b() { return 2; } }; with (o) { let c = `${o}`; try { o.a = c; } finally {} }",
    ] {
        let samples = trees(&[sample]);
        let (fitted, unfitted) = (closeness(&samples, &previews(&fit(&samples))), closeness(&samples, &default));
        assert!(fitted.covered >= 0.9 && fitted.distance <= unfitted.distance / 2.0, "{sample}: {fitted:?}");
    }
}

#[test]
fn presets_shift_the_node_mix() {
    let share = |config: &Config, kind: Kind| {
        let mix = node_mix(&previews(config));
        let count = mix.iter().find(|(listed, _)| *listed == kind).map_or(0, |(_, count)| *count);
        count as f64 / mix.iter().map(|(_, count)| count).sum::<usize>() as f64
    };
    for (name, kind) in [
        ("async", Kind::AwaitExpression),
        ("classes", Kind::ClassBody),
        ("jit", Kind::BinaryExpression),
        ("regexp", Kind::RegExpLiteral),
        ("scopes", Kind::WithStatement),
    ] {
        assert!(share(&Config::preset(name).unwrap(), kind) > 1.5 * share(&Config::default(), kind), "{name}");
    }
}
