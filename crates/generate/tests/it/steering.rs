//! Rules, plans, users' idioms, and configurations that cannot be satisfied.

use espalier_ast::{Path, Selector, parse, print, print_node};
use espalier_generate::{Plan, Program};

use crate::support::{generated, generator, previews, program, try_generator};

fn matches(selector: &str, sources: &[String]) -> usize {
    let selector: Selector = selector.parse().unwrap();
    sources.iter().map(|source| selector.find(&parse(source, None).unwrap()).len()).sum()
}

/// Each configuration gives programs in which the first selector matches, and the second never does.
#[test]
fn configurations_shape_programs() {
    let cases = [
        (
            "[nodes.ForStatement]\nweight = 20\nbody = { ForStatement = 2, EmptyStatement = 1, WhileStatement = 1 }",
            "ForStatement > ForStatement > ForStatement > EmptyStatement",
            "ForStatement > BlockStatement",
        ),
        (
            "[nodes.ForStatement]\nweight = 20\ninit = { ArrowFunctionExpression = 1 }\ntest = { BooleanLiteral = 1 }\nupdate = { CallExpression = 1 }\n[nodes.CallExpression]\ncallee = { FunctionExpression = 1 }",
            "ForStatement[init.type='ArrowFunctionExpression'][test.value=false][update.callee.type='FunctionExpression']",
            "ForStatement > VariableDeclaration.init",
        ),
        (
            "[nodes.ForStatement]\nweight = 20\n[nodes.VariableDeclarator]\ninit = { BinaryExpression = 1 }\n[nodes.BinaryExpression]\noperator = { in = 1 }",
            "ForStatement > .init BinaryExpression[operator='in']",
            "BinaryExpression[operator='<']",
        ),
        (
            "[nodes.IfStatement]\nweight = 20\nconsequent = { FunctionDeclaration = 1 }\nalternate = { none = 1, EmptyStatement = 1 }",
            "IfStatement > FunctionDeclaration.consequent",
            "IfStatement > BlockStatement",
        ),
        (
            "[nodes.ClassDeclaration]\nweight = 20\nsuperClass = { FunctionExpression = 1, CallExpression = 1, SequenceExpression = 1 }",
            "Program:has(FunctionExpression.superClass):has(CallExpression.superClass):has(SequenceExpression.superClass)",
            "ClassDeclaration > Identifier.superClass",
        ),
        (
            "nodes.ClassProperty.weight = 20\n[[rule]]\nmatch = 'ClassProperty > .value'\nnodes.Identifier.weight = 0\nnodes.CallExpression.weight = 0",
            "ClassProperty > .value",
            "ClassProperty > .value Identifier, ClassProperty > CallExpression.value",
        ),
        (
            "nodes.NullLiteral.weight = 0\n[[rule]]\nmatch = 'ArrayExpression'\nnodes.NullLiteral.weight = 30\n[[rule]]\nmatch = 'ArrayExpression ObjectExpression'\nnodes.NullLiteral.weight = 0",
            "ArrayExpression NullLiteral",
            "NullLiteral:not(ArrayExpression NullLiteral), ArrayExpression > ObjectExpression > ObjectProperty > NullLiteral",
        ),
        (
            "[nodes.FunctionDeclaration]\nweight = 10\nparams = { count = [2, 2] }",
            "FunctionDeclaration",
            "FunctionDeclaration[params.length!=2]",
        ),
        ("nodes.NumericLiteral.value = [7, 0.5]", "NumericLiteral[value=7]", "NumericLiteral[value!=7][value!=0.5]"),
        ("[builtins]\n'Array.prototype.flat' = 100\nProxy = 0", "Identifier[name='flat']", "Identifier[name='Proxy']"),
        (
            "[idioms]\n'*' = 0\nmine = 1\n[idiom_files]\nmine = 'const box = [$int(40, 49)]; box.concat(box, `mine`);'",
            "CallExpression[callee.property.name='concat']:has(TemplateElement[value.raw='mine'])",
            "Identifier[name='box']",
        ),
    ];
    for (config, wanted, forbidden) in cases {
        let sources = generated(&mut generator(config), 100);
        assert!(matches(wanted, &sources) > 0, "no {wanted} under\n{config}");
        assert_eq!(matches(forbidden, &sources), 0, "{forbidden} under\n{config}");
    }
}

#[test]
fn mutation_adds_nothing_that_is_forbidden() {
    let parent = program("let a = 1; for (let i = 0; i < 2; i++) a += i;");
    let donor = program("const b = [1, 2]; b[0] = `x` ? 1 : 2; if (b) b.pop();");
    let mut generator =
        generator("nodes.ArrayExpression.weight = 0\nnodes.BinaryExpression.operator = { '<' = 1, '%' = 1 }");
    let sources: Vec<String> = (0..500)
        .filter_map(|seed| generator.mutate(&parent, &donor, seed))
        .map(|variant| print(&variant.tree))
        .collect();
    assert!(sources.len() > 490);
    assert_eq!(matches("ArrayExpression, BinaryExpression[operator!='<'][operator!='%']", &sources), 0);
}

#[test]
fn what_cannot_be_satisfied_is_refused_with_its_cause() {
    let cases = [
        ("nodes.Statement.weight = 0", "no program is possible"),
        ("nodes.Program.weight = 0", "nodes.Program.weight is 0"),
        ("nodes.IfStatement.weight = 5\nnodes.Expression.weight = 0", "nodes.IfStatement.test needs"),
        (
            "nodes.CallExpression.weight = 0\nnodes.IfStatement.test = { CallExpression = 1, Identifier = 1 }",
            "nodes.CallExpression.weight is 0",
        ),
        ("nodes.BinaryExpression.left = { BinaryExpression = 1 }", "never end"),
        ("nodes.YieldExpression.weight = 5\nnodes.Function.generator = 0", "generator"),
        ("nodes.ImportDeclaration.weight = 5", "module"),
        ("nodes.ClassMethod.weight = 5\nnodes.ClassBody.weight = 0", "nodes.ClassBody.weight is 0"),
        (
            "[[rule]]\nmatch = 'Loop'\nnodes.TryStatement.weight = 2\nnodes.BlockStatement.weight = 0",
            "rule[0].nodes.TryStatement.weight",
        ),
        ("idioms.'buffer/*' = 2", "buffer"),
        ("idiom_files.mine = 'let a = $nmber;'", "$nmber"),
        ("idiom_files.mine = 'let = = 1'", "idiom_files.mine"),
    ];
    for (config, cause) in cases {
        let error = try_generator(config).err().unwrap_or_else(|| panic!("accepted: {config}")).to_string();
        assert!(error.contains(cause), "{config}\n{error}");
    }
}

const SAMPLE: &str = "
    let base = 2;
    if (base) { var hoisted = [base]; }
    function kept(x) { return x * base + hoisted.length; }
    while (base < 9) base += kept(1);
    kept(base);";

fn planned(plan: &str) -> Program {
    let mut parent = program(SAMPLE);
    parent.plan = Plan::parse(plan).unwrap();
    parent
}

#[test]
fn locked_code_and_what_it_needs_survive_ten_generations() {
    let ancestor = planned("[[rule]]\nat = 'body[2]'\nlock = 'subtree'\n[[rule]]\nat = 'body[3].test'\nlock = 'node'");
    let at = |program: &Program, rule: usize| program.plan.rules[rule].place.find(&program.tree)[0];
    let locked = print_node(&ancestor.tree, at(&ancestor, 0));
    let (mut generator, mut rng) = (generator(""), fastrand::Rng::with_seed(1));
    for _ in 0..previews() {
        let mut parent = ancestor.clone();
        for _ in 0..10 {
            let variant = generator.mutate(&parent, &ancestor, rng.u64(..)).unwrap();
            let source = print(&variant.tree);
            assert_ne!(source, print(&parent.tree));
            parent = program(&source);
            parent.plan = variant.plan;
            assert_eq!(print_node(&parent.tree, at(&parent, 0)), locked);
            assert_eq!(parent.tree.choice(at(&parent, 1)), "<");
            assert!(at(&parent, 0) < at(&parent, 1));
            let declared = "Program > VariableDeclaration > [id.name='base'], VariableDeclaration[kind='var'] > [id.name='hoisted']";
            assert_eq!(matches(declared, &[source]), 2);
        }
    }
}

#[test]
fn a_place_takes_its_own_weight_settings_and_mutators() {
    let only_the_operator = planned(
        "[[rule]]\nat = 'body[3].test'\nweight = 100\nnodes.BinaryExpression = { operator = { '<' = 1, '>=' = 1 }, mutations = { operator = 1 } }",
    );
    let (test, mut generator): (Path, _) = ("body[3].test".parse().unwrap(), generator(""));
    let mut tests_of = |parent: &Program| -> Vec<String> {
        let variants = (0..200).map(|seed| generator.mutate(parent, parent, seed).unwrap());
        variants.map(|variant| print_node(&variant.tree, variant.plan.rules[0].place.find(&variant.tree)[0])).collect()
    };
    let tests = tests_of(&only_the_operator);
    assert!(tests.iter().all(|test| test == "base < 9" || test == "base >= 9"), "{tests:?}");
    assert!(tests.iter().filter(|test| *test == "base >= 9").count() > 150);

    let only_calls = planned(&format!(
        "[[rule]]\nat = '{test}'\nweight = 100\nmutators = {{ replace = 1 }}\nnodes.WhileStatement.test = {{ NullLiteral = 1 }}"
    ));
    assert!(tests_of(&only_calls).iter().filter(|test| *test == "null").count() > 50);
}

#[test]
fn a_sample_that_is_locked_whole_has_no_variants() {
    let parent = planned("[[rule]]\nmatch = 'Program'\nlock = 'subtree'");
    assert!(generator("").mutate(&parent, &parent, 1).is_none());
}
