use std::collections::HashSet;

use espalier_ast::{Tree, parse, print};
use espalier_generate::reduce::{Effort, Reducer};
use fastrand::Rng;

use crate::node;

/// The reduced source, and how many candidates it took. Checks what the reducer promises of each candidate.
fn reduce(source: &str, effort: Effort, mut passes: impl FnMut(&str) -> bool) -> (String, usize) {
    let mut reducer = Reducer::new(parse(source, None).unwrap(), effort);
    let mut seen = HashSet::new();
    while let Some(candidate) = reducer.candidate() {
        let (text, size) = (print(candidate), candidate.size(Tree::ROOT));
        assert!(parse(&text, None).is_ok(), "invalid:\n{text}");
        assert!(size <= reducer.best().size(Tree::ROOT), "larger:\n{text}");
        assert!(seen.insert(text.clone()), "repeated:\n{text}");
        if passes(&text) { reducer.accept() } else { reducer.reject() }
    }
    (print(reducer.best()), seen.len())
}

fn on_one_line(source: &str) -> String {
    source.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The property is that the source has all of these texts.
#[track_caller]
fn check(source: &str, needles: &[&str], expected: &str) {
    let (reduced, _) = reduce(source, Effort::Thorough, |text| needles.iter().all(|needle| text.contains(needle)));
    assert_eq!(on_one_line(&reduced), expected);
}

#[test]
fn deletes_elements_and_optional_parts() {
    check("a(); b(1, 2, hit, 4, 5); c();", &["b(", "hit"], "b(hit);");
    check("x = [1, , 2, , hit, 3];", &["[", "hit"], "[hit];");
    check("({ a: 1, hit() {}, get c() {} });", &["hit() {"], "({ hit() {} });");
    check("class A extends B { a = 1; static async *hit(b, c) {} }", &["class", "hit"], "class A { hit() {} }");
    check("`a${1}b${hit}c${2}d`;", &["`", "hit"], "`${hit}`;");
    check("'use strict'; import a, { hit } from 'm'; export default a;", &["hit"], "import { hit } from \"\";");
}

#[test]
fn unwraps() {
    for source in [
        "try { one(); two(); } catch { a(); } finally { b(); }",
        "for (let i = 0; i < 9; i++) { if (i) { a: { one(); two(); } } }",
        "switch (a) { case 1: b(); break; default: one(); two(); }",
        "(function () { one(); return two(); })();",
        "[1].map(() => { one(); two(); });",
        "class A { static { one(); two(); } }",
        "const a = 1 + (b ? -one() : 2); throw [...two()];",
    ] {
        check(source, &["one()", "two()"], "one(); two();");
    }
}

#[test]
fn shortens_literals_and_names() {
    check("f('some hit text', 12345.5, 99n);", &["f(", "hit", "n)", "123"], "f(\"hit\", 123, 0n);");
    check("/(?:a|b)+[c-f]hit(x)?/giu;", &["/", "hit", "u;"], "/hit/u;");
    check("let first = a, second = a;", &["let", "= a, ", "= a;"], "let b = a, c = a;");
    check("let first = a, named = a;", &["let", "= a, ", "named = a;"], "let b = a, named = a;");
}

#[test]
fn keeps_what_a_real_engine_needs() {
    let source = "
        const unused = [1, 2, 3].map((x) => x * 2);
        const buffer = new ArrayBuffer(64, { maxByteLength: 128 });
        function read(target, offset) { const view = new DataView(target); return view.getInt8(offset); }
        const offset = 1000;
        if (unused.length) read(buffer, offset);";
    let test = "s => { try { require('vm').runInNewContext(s, {}, { timeout: 1000 }); }
                       catch (error) { return /Offset is outside/.test(error.message); } }";
    let mut session = node::Session::start(test);
    let (reduced, _) = reduce(source, Effort::Thorough, |text| session.passes(text));
    assert_eq!(on_one_line(&reduced), "new DataView(new ArrayBuffer()).getInt8();");
}

/// Declarations and calls that use earlier variables, as generated programs have. Some statements are marked.
fn tangle(rng: &mut Rng, statements: usize, marks: usize) -> String {
    let marked = rng.choose_multiple(0..statements, marks);
    let mut declared = vec!["Math".to_owned()];
    let mut source = String::new();
    for index in 0..statements {
        let [a, b] = [(); 2].map(|()| rng.choice(&declared).unwrap().clone());
        let name = marked.iter().position(|&at| at == index).map_or("m".to_owned(), |mark| format!("hit{mark}"));
        let shape = rng.u8(..6);
        source += &match shape {
            0 => format!("const v{index} = [{index}, {name}()];\n"),
            1 => format!("const v{index} = {a}.{name}({index});\n"),
            2 => format!("function v{index}(p) {{ p.x = {a}; if (p) {{ {name}(p, 1); }} return p + 1; }}\n"),
            3 => format!("for (let i = 0; i < 5; i++) {{ {a}.y += i; {b}.{name}(i); }}\n"),
            _ => format!("{a}.{name}({b}, \"text {index}\");\n"),
        };
        if shape < 3 {
            declared.push(format!("v{index}"));
        }
    }
    source
}

/// Whether each mark is there, and each variable that is used is declared.
fn is_intact(source: &str, marks: usize) -> bool {
    let words: Vec<_> = source.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let is_declared =
        |name: &str| words.windows(2).any(|w| w[1] == name && ["const", "var", "function"].contains(&w[0]));
    (0..marks).all(|mark| source.contains(&format!("hit{mark}(")))
        && words.iter().all(|word| !word.starts_with('v') || *word == "var" || is_declared(word))
}

#[test]
fn a_quick_reduction_removes_most_of_a_program() {
    for (marks, most_candidates, most_left) in [(1, 10.0, 0.08), (2, 17.0, 0.12), (3, 23.0, 0.16)] {
        let (mut candidates, mut left) = (0.0, 0.0);
        for seed in 0..50 {
            let source = print(&parse(&tangle(&mut Rng::with_seed(seed), 50, marks), None).unwrap());
            let (reduced, count) = reduce(&source, Effort::Quick, |text| is_intact(text, marks));
            assert!(count <= 25 && is_intact(&reduced, marks));
            candidates += count as f64 / 50.0;
            left += reduced.len() as f64 / source.len() as f64 / 50.0;
        }
        assert!(candidates <= most_candidates && left <= most_left, "{marks}: {candidates} candidates left {left}");
    }
}

#[test]
fn a_thorough_reduction_leaves_only_what_matters() {
    for seed in 0..20 {
        let source = tangle(&mut Rng::with_seed(seed), 200, 4);
        let (reduced, count) = reduce(&source, Effort::Thorough, |text| is_intact(text, 4));
        assert!(reduced.lines().count() <= 4 && count < 250, "{count} candidates left:\n{reduced}");
        assert_eq!(reduce(&reduced, Effort::Thorough, |text| is_intact(text, 4)).0, reduced);
    }
}

#[test]
fn candidates_are_valid_whatever_the_answers() {
    let script = r"
        'use strict';
        outer: for (const [a, , { b = 1, [c]: d, ...e }] of f) { do { if (a) continue outer; else break; } while (b); }
        class G extends H { #i = 1; static { this.j; } constructor(k = new.target) { super(...k); } get #l() { return #i in super.m; } set n(o) {} }
        async function* p({ q }, ...r) { for await (s.t of yield* r) await u?.[q]?.(1).v; using w = x`a${1}\u`; }
        try { ({ y, z: [aa = 2] } = { y, async *bb() {}, 'c c': 1n, ...dd }); } catch ({ ee }) { delete ee.ff, -(2 ** 3); } finally { gg ??= /[a-c]+(?<h>.)\k<h>/v; }
        switch (hh++) { case 1: let ii = (function (jj, ...kk) { return jj; })(import('a'), %Native(1)); default: for (var ll in {}); }";
    let module = "import a, * as b from 'm' with { type: 'json' }; const c = await a; export { c as 'd', b };
        export * as e from 'm'; export default function f() { return import.meta; } export const g = f();";
    for source in [script, module] {
        for seed in 0..40 {
            let mut rng = Rng::with_seed(seed);
            let rarity = rng.u32(2..100);
            reduce(source, Effort::Thorough, |_| rng.u32(..rarity) == 0);
        }
    }
}
