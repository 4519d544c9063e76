use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use espalier_engine::{EdgeSet, EngineError, Executor, Limits, Outcome, Registration, check_health};

use crate::{PATIENCE, engine, executor};

fn quickjs() -> Executor {
    executor(&Registration::quickjs())
}

#[test]
fn it_is_healthy() {
    let checks = check_health(&engine(&Registration::quickjs()));
    assert!(checks.len() > 1 && checks.iter().all(|check| check.passed), "{checks:#?}");
}

#[test]
fn outcomes() {
    let mut executor = quickjs();
    for (source, expected) in [
        ("", "ended normally"),
        ("null.x", "threw"),
        ("let let", "threw"),
        ("function f() { f() } f()", "threw"),
        ("throw { toString() { throw 1 } }", "threw"),
        ("Promise.reject(1)", "ended normally"),
        ("fuzzilli('FUZZILLI_CRASH', 0)", "crashed with SIGSEGV"),
        ("if ('a\0b'.length != 3) throw 0", "ended normally"),
        ("fuzzilli('FUZZILLI_CRASH', 1)", "crashed with host_fuzzilli: Assertion `!is_self_test' failed"),
        ("let b = new ArrayBuffer(8); detachArrayBuffer(b); gc(); if (!b.detached) throw 0", "ended normally"),
        ("detachArrayBuffer()", "threw"),
    ] {
        assert_eq!(executor.run(source, PATIENCE).unwrap().outcome.to_string(), expected, "{source}");
    }
}

#[test]
fn output_belongs_to_one_script() {
    let mut executor = quickjs();
    let source = "fuzzilli('FUZZILLI_PRINT', 'é'); print(1, 'two'); console.log([3]); throw new RangeError('four')";
    let first = executor.run(source, PATIENCE).unwrap();
    assert_eq!([first.printed(), first.stdout(), first.stderr()], ["é\n", "1 two\n3\n", "Uncaught RangeError: four\n"]);
    let second = executor.run("Promise.resolve('job').then(print)", PATIENCE).unwrap();
    assert_eq!([second.printed(), second.stdout(), second.stderr()], ["", "job\n", ""]);
}

#[test]
fn output_is_bounded() {
    let mut executor = quickjs();
    let flood = executor.run("for (let i = 0; i < 3000; i++) print('x'.repeat(1000))", PATIENCE).unwrap();
    assert!((1_000_000..=1 << 20).contains(&flood.stdout().len()));
    assert_eq!(flood.outcome, Outcome::Ok);
    assert_eq!(executor.run("print(1)", PATIENCE).unwrap().stdout(), "1\n");
}

#[test]
fn an_exception_cannot_pass_for_a_report_of_a_fault() {
    let mut executor = quickjs();
    let execution = executor.run("throw '\\nout of memory'", PATIENCE).unwrap();
    assert_eq!((execution.stderr().as_str(), execution.outcome), ("Uncaught \n", Outcome::Threw));
}

#[test]
fn hangs_time_out_and_the_next_script_runs() {
    let mut executor = quickjs();
    for source in ["for (;;);", "(function again() { Promise.resolve().then(again) })()"] {
        assert_eq!(executor.run(source, Duration::from_millis(20)).unwrap().outcome, Outcome::TimedOut);
        assert!(!executor.is_running());
        assert_eq!(executor.run("1", PATIENCE).unwrap().outcome, Outcome::Ok);
    }
}

#[test]
fn an_interrupt_ends_a_hang() {
    let mut executor = quickjs();
    executor.set_interrupt(Arc::new(AtomicBool::new(true)));
    assert_eq!(executor.run("for (;;);", Duration::MAX).unwrap().outcome, Outcome::TimedOut);
}

#[test]
fn memory_is_bounded() {
    let limits = Limits { memory_mb: 64, ..Limits::default() };
    let mut executor = Executor::new(&engine(&Registration::quickjs()), limits).unwrap();
    let source = "let kept = []; while (kept.length < 200) kept.push(new Uint8Array(1e6).fill(1)); for (;;);";
    assert_eq!(executor.run(source, PATIENCE).unwrap().outcome, Outcome::OutOfMemory);
}

#[test]
fn coverage_belongs_to_one_script_and_means_the_same_in_every_process() {
    let mut executor = quickjs();
    let edges = |executor: &mut Executor, source| executor.run(source, PATIENCE).unwrap().edges.clone();
    let plain = edges(&mut executor, "1");
    let regexp = edges(&mut executor, "/(a|b)+c/.exec('abc')");
    let only_regexp: EdgeSet = regexp.difference(&plain).collect();
    assert!(only_regexp.len() > 300);
    assert!(regexp.iter().all(|edge| (1..=executor.edge_count()).contains(&edge)));

    // Tables that are keyed by address make a few edges vary.
    let lacking = |edges: &EdgeSet| only_regexp.difference(edges).count() as f64 / only_regexp.len() as f64;
    assert!(lacking(&edges(&mut executor, "1")) > 0.95);
    assert!(lacking(&edges(&mut quickjs(), "/(a|b)+c/.exec('abc')")) < 0.05);
}

#[test]
fn the_calibrated_timeout_fits_an_ordinary_script() {
    let mut executor = quickjs();
    let timeout = executor.calibrate_timeout().unwrap();
    assert!(timeout >= Duration::from_millis(10));
    assert_eq!(executor.run("[3, 1, 2].sort()", timeout).unwrap().outcome, Outcome::Ok);
}

#[test]
fn a_script_may_be_just_short_of_16_mib() {
    let mut executor = quickjs();
    let source = " ".repeat(16 << 20);
    assert_eq!(executor.run(&source[1..], PATIENCE).unwrap().outcome, Outcome::Ok);
    assert!(matches!(executor.run(&source, PATIENCE), Err(EngineError::ScriptTooLarge(_))));
}
