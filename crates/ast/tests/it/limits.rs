use espalier_ast::{
    Field, Kind, MAX_BRACKET_DEPTH, MAX_DEPTH, MAX_SOURCE_BYTES, Role, STACK_SIZE, Tree, check, parse, print, to_json,
};

use crate::{first, tree};

/// What comes before and after `a` at each level.
const CHAINS: &[(&str, &str)] = &[
    ("", " + a"),
    ("a ** ", ""),
    ("!", ""),
    ("a = ", ""),
    ("a => ", ""),
    ("async a => ", ""),
    ("a ? a : ", ""),
    ("a ? ", " : a"),
    ("new ", ""),
    ("", ".a"),
    ("", "?.a"),
    ("", "()"),
    ("", "``"),
    ("if (a) a; else ", ""),
    ("while (a) ", ""),
    ("do ", "; while (a)"),
];
const BRACKETS: &[(&str, &str)] = &[
    ("(", ")"),
    ("[", "]"),
    ("{", "}"),
    ("a(", ")"),
    ("(a = ", ")"),
    ("async (a = ", ")"),
    ("`${", "}`"),
    ("!{ a: ", "}"),
    ("!function () {", "}"),
    ("!class { a = ", "}"),
];

fn nest((before, after): (&str, &str), depth: usize) -> String {
    format!("{}a{}", before.repeat(depth), after.repeat(depth))
}

#[track_caller]
fn refuses(source: &str, words: &str) {
    let error = parse(source, None).map(drop).expect_err(&source[..40]);
    assert!(error.message.contains(words), "{error} for {}", &source[..40]);
}

fn with_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(test).unwrap().join().unwrap();
}

#[test]
fn the_deepest_programs_survive_every_walk() {
    let chains = CHAINS.iter().map(|chain| nest(*chain, MAX_DEPTH - 10));
    let sources = chains.chain(BRACKETS.iter().map(|brackets| nest(*brackets, MAX_BRACKET_DEPTH - 1)));
    with_stack(|| {
        for source in sources {
            let tree = parse(&source, None).unwrap_or_else(|error| panic!("{error} for {}", &source[..40])).compact();
            assert_eq!(check(&tree), Ok(()));
            assert_eq!(tree.size(Tree::ROOT), tree.capacity());
            assert!(to_json(&crate::tree(&print(&tree))) == to_json(&tree));
            tree.variables(Tree::ROOT, Role::Value, &mut |id, _| assert!(tree.name(id).starts_with('a')));
        }
    });
}

#[test]
fn deeper_programs_are_refused() {
    for depth in [MAX_DEPTH, 200_000] {
        CHAINS.iter().for_each(|chain| refuses(&nest(*chain, depth), "limit of 10000"));
        BRACKETS.iter().for_each(|brackets| refuses(&nest(*brackets, depth), "limit of 1000"));
        refuses(&format!("/{}/", nest(("(", ")"), depth)), "limit of 1000");
        refuses(&format!("/{}/v", nest(("[", "]"), depth)), "limit of 1000");
    }
}

#[test]
fn nesting_that_the_scan_takes_for_a_string_overflows_nothing() {
    for brackets in [("[", "]"), ("!{a:", "}"), ("`${", "}`")] {
        refuses(&format!("if (a) /'/; {}", nest(brackets, 30_000)), "limit");
    }
}

#[test]
fn brackets_in_literals_and_comments_do_not_count() {
    let many = "(".repeat(2 * MAX_BRACKET_DEPTH);
    tree(&format!("'\\'{many}'; `${{a}}{many}`; /[/{many}]/; // {many}\n/* {many} */"));
}

#[test]
fn long_programs_are_not_deep() {
    tree(&"a = -b + c\n".repeat(60_000));
    tree(&format!("[{}]", "-1, ".repeat(200_000)));
}

#[test]
fn a_source_past_the_size_limit_is_refused() {
    tree(&" ".repeat(MAX_SOURCE_BYTES));
    refuses(&" ".repeat(MAX_SOURCE_BYTES + 1), "8 MiB");
}

#[test]
fn the_check_refuses_a_tree_that_is_too_deep() {
    with_stack(|| {
        let mut tree = tree("!a");
        let (_, unary) = first(&tree, Kind::UnaryExpression);
        tree.set(unary, Field::Argument, unary);
        assert_eq!(check(&tree).unwrap_err().reason, "the tree is too deep");
    });
}
