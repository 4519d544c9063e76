//! What the generator makes by default, on a real engine.

use std::sync::Arc;
use std::time::Duration;

use espalier_ast::{Kind, parse, print};
use espalier_engine::Outcome;
use espalier_generate::{Config, Feedback, Generator, Model, Observations, Program, SwitchedOff, Variant, observe};

use crate::support::{QUICKJS, Tally, generated, generator, program, quickjs};

const TIMEOUT: Duration = Duration::from_millis(200);

fn for_quickjs() -> Generator {
    Generator::new(Arc::new(Model::new(&Config::default(), &QUICKJS).unwrap()))
}

fn observed(mut program: Program) -> Program {
    let source = observe::instrument(&program.tree, "function (line) { fuzzilli('FUZZILLI_PRINT', line); }");
    program.observations = Observations::read(&program.tree, &quickjs().run(&source, TIMEOUT * 5).unwrap().printed());
    program
}

/// Generated programs, each followed by a line of descendants.
fn families(generator: &mut Generator, count: u64) -> Vec<Variant> {
    let mut variants = vec![generator.generate(0)];
    for seed in 1..count {
        let [parent, donor] =
            [variants.len() - 1, variants.len() / 2].map(|index| Program::new(variants[index].tree.compact()));
        let child = (seed % 8 != 0).then(|| generator.mutate(&parent, &donor, seed)).flatten();
        variants.push(child.unwrap_or_else(|| generator.generate(seed)));
    }
    variants
}

#[test]
fn programs_and_their_descendants_parse_to_the_same_text() {
    let sources: Vec<String> = families(&mut generator(""), 1500).iter().map(|variant| print(&variant.tree)).collect();
    for source in &sources {
        assert_eq!(&print(&parse(source, None).unwrap_or_else(|error| panic!("{error}\n{source}"))), source);
    }
    assert_eq!(Tally::of(&sources, "script").refused, [""; 0]);
}

#[test]
fn every_kind_is_generated() {
    let tallies = ["script", "module"].map(|source_type| {
        Tally::of(&generated(&mut generator(&format!("sourceType = '{source_type}'")), 1000), source_type)
    });
    let is_missing = |kind: &&Kind| tallies.iter().all(|tally| tally.uses(kind.name()) == 0);
    assert_eq!(Kind::ALL.iter().filter(is_missing).collect::<Vec<_>>(), [&Kind::Program; 0]);
    assert_eq!(tallies[1].refused, [""; 0]);
}

#[test]
fn the_same_seed_gives_the_same_programs() {
    let config = "nodes.BinaryExpression.operator = { '+' = 3, '<' = 1 }";
    let run = || families(&mut generator(config), 60).iter().map(|variant| print(&variant.tree)).collect::<Vec<_>>();
    assert_eq!(run(), run());
}

#[test]
fn most_programs_run_without_an_exception() {
    let (mut generator, mut engine) = (for_quickjs(), quickjs());
    let mut is_valid = |seed| {
        let variant = generator.generate(seed);
        let outcome = engine.run(&print(&variant.tree), TIMEOUT).unwrap().outcome;
        let (threw, timed_out) = (outcome == Outcome::Threw, outcome == Outcome::TimedOut);
        generator.learn(&variant, Feedback { threw, timed_out, cost: Duration::from_millis(1), new_edges: 0 });
        outcome == Outcome::Ok
    };
    let valid = (0..3000).filter(|seed| is_valid(*seed)).count();
    assert!(valid > 2250, "{valid} of 3000");
}

#[test]
fn every_idiom_can_be_built_for_quickjs() {
    let is_wanted = |off: &SwitchedOff| off.name.contains('/') && !off.name.starts_with("wasm/");
    let idioms: Vec<_> = for_quickjs().switched_off().into_iter().filter(is_wanted).collect();
    assert!(idioms.is_empty(), "{idioms:#?}");
}

#[test]
fn a_value_is_used_as_what_it_turned_out_to_be() {
    let parent = observed(program("const found = [new Date(0)][0];"));
    let mut generator = generator("[mutators]\n'*' = 0\nexplore = 1");
    let variants: Vec<Variant> = (0..40).filter_map(|seed| generator.mutate(&parent, &parent, seed)).collect();
    assert!(variants.iter().flat_map(|variant| &variant.mutations).any(|mutation| mutation.detail == "found as Date"));
    assert!(variants.iter().any(|variant| print(&variant.tree).contains("found.getUTC")));
}

#[test]
fn spliced_code_is_bound_to_variables_of_the_same_type() {
    let parent = observed(program("const text = 'a'; const table = new Map(); 0;"));
    let donor = observed(program("const other = new Map(); other.clear();"));
    let mut generator = generator("[mutators]\n'*' = 0\nsplice = 1");
    let sources: Vec<String> = (0..200)
        .filter_map(|seed| generator.mutate(&parent, &donor, seed))
        .map(|variant| print(&variant.tree))
        .collect();
    assert!(sources.iter().any(|source| source.contains("table.clear()")));
    assert!(!sources.iter().any(|source| source.contains("text.clear()") || source.contains("other")));
}

#[test]
fn source_for_eval_is_gated_in_whatever_context_makes_it_valid() {
    let parent = program("0;");
    let is_spliced = |config: &str, statement: &str| {
        let (donor, mut generator) =
            (program(statement), generator(&format!("mutators = {{ '*' = 0, splice = 1 }}\n{config}")));
        (0..20)
            .filter_map(|seed| generator.mutate(&parent, &donor, seed))
            .any(|variant| print(&variant.tree).contains("debugger"))
    };
    let (nowhere, in_loops) =
        ("nodes.DebuggerStatement.weight = 0", "[[rule]]\nmatch = 'ForStatement'\nnodes.DebuggerStatement.weight = 0");
    for (config, statement, expected) in [
        ("nodes.WithStatement.weight = 0", "Function('debugger; return');", true),
        (nowhere, "eval('debugger');", false),
        (nowhere, "Function('debugger; return');", false),
        (nowhere, "eval('debugger; super.a; new.target // end');", false),
        (nowhere, "eval('debugger; super()');", false),
        (nowhere, "eval('debugger; this.#a');", false),
        (nowhere, "eval('debugger; (');", true),
        (in_loops, "eval('debugger');", true),
        (in_loops, "eval('for (;;) debugger');", false),
    ] {
        assert_eq!(is_spliced(config, statement), expected, "{config} {statement}");
    }
}

#[test]
fn an_engine_gets_no_syntax_that_it_lacks() {
    let lacking = [
        "ArrowFunctionExpression",
        "VariableDeclaration.kind.const",
        "FunctionExpression.async",
        "CatchClause.param.none",
    ];
    let mut engine = QUICKJS.clone();
    engine.unsupported_syntax.extend(lacking.map(String::from));
    let mut generator = Generator::new(Arc::new(Model::new(&Config::default(), &engine).unwrap()));
    let sources: Vec<String> = families(&mut generator, 300).iter().map(|variant| print(&variant.tree)).collect();
    let tally = Tally::of(&sources, "script");
    for key in [lacking[0], lacking[1], "FunctionExpression.async.true", lacking[3], "V8IntrinsicIdentifier"] {
        assert_eq!(tally.uses(key), 0, "{key}");
    }
}
