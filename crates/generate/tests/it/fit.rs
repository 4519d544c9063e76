use espalier_ast::{Kind, Tree, parse};
use espalier_generate::fit::{Closeness, closeness, fit, node_mix};

fn trees(sources: &[&str]) -> Vec<Tree> {
    sources.iter().map(|source| parse(source, None).unwrap()).collect()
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
    check(&[&";".repeat(20_000)], "count = 10000");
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
