//! Engines as they are distributed, under breakpoints.

use std::fs;
use std::path::Path;
use std::time::Duration;

use espalier_engine::{EdgeSet, Executor, Outcome, Registration, Shell, check_health, discover};

use crate::{PATIENCE, engine, executor};

const OPTIMISED: &str = "
    function f(x) { return x + 1; }
    %PrepareFunctionForOptimization(f); f(1); %OptimizeFunctionOnNextCall(f); f(2); f('text');";
/// A module with one empty function, which it exports as `f`.
const WASM: &str = "
    const bytes = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 4, 1, 2, 0, 11];
    new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(bytes))).exports.f();";
const COMPILERS: [&str; 4] = ["::compiler::", "::Deoptimizer::", "Liftoff", "::maglev::"];

fn node() -> Registration {
    Registration::node().expect("the tests need `node` on PATH")
}

fn output(executor: &mut Executor, source: &str) -> String {
    let execution = executor.run(source, PATIENCE).unwrap();
    assert_eq!(execution.outcome, Outcome::Ok, "{source}: {}", execution.stderr());
    execution.stdout()
}

fn edges(executor: &mut Executor, source: &str) -> EdgeSet {
    executor.run(source, PATIENCE).unwrap().edges.clone()
}

fn compilers_among(executor: &Executor, edges: &EdgeSet) -> Vec<&'static str> {
    let map = executor.engine().source_map().unwrap();
    COMPILERS.into_iter().filter(|part| edges.iter().any(|edge| map.function(edge).unwrap().contains(part))).collect()
}

/// What must hold for every stock engine.
fn check_harness(registration: &Registration) {
    let Shell::Stock { path, .. } = &registration.shell else { panic!("{registration:?}") };
    let before = fs::read(path).unwrap();
    let checks = check_health(&engine(registration));
    assert!(checks.iter().all(|check| check.passed), "{checks:#?}");

    let mut executor = executor(registration);
    for (source, expected) in [
        ("print('é%41\\0\u{1f600}', '\0'.length, '\\ud800')", "é%41\0\u{1f600} 1 \u{fffd}"),
        ("let fresh = 1; Promise.resolve(fresh).then(print)", "1"),
        ("let fresh = 2; print(fresh, 'fresh' in globalThis)", "2 false"),
        ("print(['process', 'require', 'os', 'read', 'readFile', 'load', '$262'].some(it => it in this))", "false"),
        ("print(print.constructor === Function, fuzzilli.constructor('return this')() === this)", "true true"),
        // The sandbox would let this file be read, and parsing it would be a SyntaxError.
        ("import('/usr/bin/ldd').catch(e => print(e instanceof Error, e instanceof SyntaxError))", "true false"),
        ("Promise.reject(1); print('unhandled')", "unhandled"),
    ] {
        assert_eq!(output(&mut executor, source).trim_end(), expected, "{source}");
    }
    for flag in executor.engine().profile().optional_flags.clone().into_keys() {
        executor.set_flags(&[flag]);
        output(&mut executor, "1 + 1");
    }
    executor.set_flags(&[]);
    let description = discover(&mut executor).unwrap();
    assert!(description.builtins.iter().any(|builtin| builtin.name == "Array.prototype.map"));
    assert!(fs::read(path).unwrap() == before);
}

#[test]
fn node_runs_scripts_in_fresh_realms() {
    check_harness(&node());
}

#[test]
#[ignore = "needs Debian's libjavascriptcoregtk-4.0-bin and libmozjs-102-dev"]
fn jsc_and_spidermonkey_do_too() {
    for path in ["/usr/bin/jsc", "/usr/bin/js102"] {
        check_harness(&Registration::stock("stock", Path::new(path), Vec::new(), None).unwrap());
    }
}

#[test]
fn edges_repeat_until_they_are_muted() {
    let (mut executor, source) = (executor(&node()), "/(a+)b/.exec('aab')");
    let plain = edges(&mut executor, "1 + 1");
    let first = edges(&mut executor, source);
    let again = edges(&mut executor, source);
    let own: EdgeSet = again.difference(&plain).filter(|&edge| first.contains(edge)).collect();
    assert!(own.len() > 500, "{}", own.len());

    executor.mute(own.iter()).unwrap();
    for _ in 0..2 {
        assert_eq!(own.difference(&edges(&mut executor, source)).count(), own.len());
        executor.stop();
    }
    edges(&mut executor, source);
    executor.unmute(own.iter()).unwrap();
    assert!(own.difference(&edges(&mut executor, source)).count() < own.len() / 10);
}

#[test]
fn only_a_script_gets_the_credit_for_a_compiler() {
    let (mut executor, mut reached) = (executor(&node()), EdgeSet::default());
    for _ in 0..1200 {
        let new = edges(&mut executor, "1 + 1");
        reached.extend(new.iter());
        executor.mute(new.iter()).unwrap();
    }
    assert_eq!(compilers_among(&executor, &reached), [""; 0]);
    for source in [OPTIMISED, WASM] {
        reached.extend(edges(&mut executor, source).iter());
    }
    assert!(compilers_among(&executor, &reached).starts_with(&COMPILERS[..3]));
}

#[test]
fn a_second_run_compiles_its_webassembly_again() {
    let mut executor = executor(&node());
    for _ in 0..3 {
        let reached = edges(&mut executor, WASM);
        assert!(compilers_among(&executor, &reached).contains(&"Liftoff"));
    }
}

#[test]
fn a_hang_is_ended_and_the_next_script_is_not() {
    let mut executor = executor(&node());
    for source in
        ["for (;;);", "(function again() { Promise.resolve().then(again); })()", "throw { toString() { for (;;); } }"]
    {
        assert_eq!(executor.run(source, Duration::from_millis(20)).unwrap().outcome, Outcome::TimedOut, "{source}");
        assert_eq!(output(&mut executor, "print(1)"), "1\n");
    }
}

#[test]
fn an_unknown_or_misused_native_is_no_crash() {
    let mut executor = executor(&node());
    executor.mute_all().unwrap();
    let names = executor.engine().profile().natives().into_iter().map(|native| native.name);
    for name in names.chain(["NoSuchNative".into()]) {
        for arguments in
            ["", "1", "{}", "print", "Math.max", "f", "f.bind()", "class {}", "f, f, f", "new Proxy(f, {})"]
        {
            let source = format!("function f() {{ %{name}({arguments}); }} %{name}({arguments}); f();");
            let outcome = executor.run(&source, PATIENCE).unwrap().outcome;
            assert!(matches!(outcome, Outcome::Ok | Outcome::Threw), "{source} {outcome}");
        }
    }
}
