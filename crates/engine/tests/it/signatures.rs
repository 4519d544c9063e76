//! What the end of an engine is taken to mean.

use std::time::Duration;

use espalier_engine::Outcome;

use crate::puppet::Puppet;
use crate::{PATIENCE, executor};

fn check(cases: &[(&str, &str)]) {
    let puppet = Puppet::new();
    let mut executor = executor(&puppet.generic());
    for (order, expected) in cases {
        let outcome = executor.run(order, PATIENCE).unwrap().outcome.to_string();
        assert_eq!(outcome.trim_start_matches("crashed with "), *expected, "{order}");
    }
}

#[test]
fn signals_and_exits() {
    check(&[
        ("raise 11", "SIGSEGV"),
        ("raise 4", "SIGILL"),
        ("abort nothing that a pattern knows", "SIGABRT"),
        ("raise 9", "ran out of memory"),
        ("raise 15", "threw"),
        ("exit 0", "ended normally"),
        ("exit 3", "threw"),
    ]);
}

#[test]
fn reports_lose_their_lines_folders_and_addresses() {
    check(&[
        (
            "abort js: /home/a/src/heap.c:210: sweep: Assertion `cell->marked' failed.\n",
            "sweep: Assertion `cell->marked' failed",
        ),
        (
            "abort js: heap.c:7: Cell *sweep(Heap *, int (*)(void)): Assertion `n / 2 > 0' failed.\n",
            "sweep: Assertion `n / 2 > 0' failed",
        ),
        ("abort js: a.cc:7: T f(T) [with T = int]: Assertion `t' failed.\n", "Assertion `t' failed"),
        ("abort Assertion failed: n > 0 (heap.c: sweep: 7)\n", "Assertion failed: n > 0: sweep"),
        (
            "abort \n\n#\n# Fatal error in ../../src/objects/map.cc, line 88\n# Debug check failed: a < b (7 vs. 3).\n#\n",
            "map.cc: Debug check failed: a < b.",
        ),
        ("abort #\n# Fatal error in , line 0\n# Check failed: p != 0x7ffc12345678.\n", "Check failed: p != 0x_."),
        ("abort Received signal 11 SEGV_MAPERR 000000000008\n", "Received signal 11 SEGV_MAPERR"),
        ("abort [412] Assertion failure: !done(), at /b/js/src/vm/Stack.h:31\n", "Assertion failure: !done(): Stack.h"),
        ("abort Hit MOZ_CRASH(bad kind) at /b/js/src/jit/MIR.cpp:9\n", "MOZ_CRASH(bad kind): MIR.cpp"),
        (
            "abort ASSERTION FAILED: isCell()\n/w/runtime/JSValue.h(44) : asCell()\n",
            "ASSERTION FAILED: isCell(): JSValue.h",
        ),
        (
            "fail ==71==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010\n\
             SUMMARY: AddressSanitizer: heap-use-after-free /src/gc.c:12:3 in mark\n",
            "AddressSanitizer: heap-use-after-free gc.c in mark",
        ),
        ("abort free(): invalid pointer\n", "free(): invalid pointer"),
        ("abort ASSERTION FAILED: \x1b[2J\n", "ASSERTION FAILED: \u{fffd}[2J"),
    ]);
}

#[test]
fn running_out_of_memory_is_not_a_crash() {
    let reports = [
        "abort #\n# Fatal JavaScript out of memory: Reached heap limit\n#",
        "abort #\n# Fatal error in a.h, line 1\n# Fatal JavaScript invalid size error 169220804\n",
        "abort [9] Hit MOZ_CRASH([unhandlable oom] growing a table) at a.cpp:1\n",
        "abort terminate called after throwing an instance of 'std::bad_alloc'\n",
        "fail SUMMARY: AddressSanitizer: out-of-memory (/js+0x1234)\n",
    ];
    check(&reports.map(|report| (report, "ran out of memory")));
}

#[test]
fn a_slow_report_is_a_crash_and_not_a_hang() {
    let puppet = Puppet::new();
    let mut executor = executor(&puppet.generic());
    let execution = executor.run("abort-slowly ASSERTION FAILED: slow\n", Duration::from_millis(200)).unwrap();
    assert_eq!(execution.outcome.to_string(), "crashed with ASSERTION FAILED: slow");
}

#[test]
fn address_sanitizer_works_in_confinement() {
    let puppet = Puppet::new();
    puppet.compile(&["-fsanitize=address"]);
    let mut executor = executor(&puppet.generic());
    assert_eq!(executor.run("overflow 7", PATIENCE).unwrap().outcome, Outcome::Ok);
    let [first, second] =
        ["overflow 8", "overflow 9"].map(|order| match executor.run(order, PATIENCE).unwrap().outcome {
            Outcome::Crashed(crash) => (crash.signature, crash.frames[0].clone()),
            outcome => panic!("{order} {outcome}"),
        });
    assert_eq!(first, ("AddressSanitizer: heap-buffer-overflow".into(), "main".into()));
    assert_eq!(first, second);
}

#[test]
fn the_stack_counts_where_nothing_else_tells_the_place() {
    let puppet = Puppet::new();
    let mut executor = executor(&puppet.generic());
    for (order, signature, top) in [
        ("fault", "SIGSEGV", &["fault", "main"][..]),
        ("raise 4", "SIGILL", &["main", "_start"]),
        ("recurse", "stack-overflow", &["ping", "pong"]),
        ("abort ASSERTION FAILED: cell\n", "ASSERTION FAILED: cell", &[]),
        (
            "fail Received signal 11 SEGV_MAPERR 0\n./d8(v8::internal::Map::Copy(int)+0x13) [0x55d0]\n",
            "Received signal 11 SEGV_MAPERR",
            &["v8::internal::Map::Copy"],
        ),
        ("fail Received signal 11\n    #0 0x1 (/bin/sh+0x5000)\n", "Received signal 11", &[]),
    ] {
        let Outcome::Crashed(crash) = executor.run(order, PATIENCE).unwrap().outcome else { panic!("{order}") };
        assert_eq!(crash.signature, signature);
        assert_eq!(crash.frames.iter().take(2).collect::<Vec<_>>(), top, "{}", crash.stderr);
    }
}

#[test]
fn a_crash_has_the_earlier_scripts_of_its_own_process() {
    let puppet = Puppet::new();
    let mut executor = executor(&puppet.generic());
    for order in ["edge 1", "exit 0", "edge 2", "edge 3"] {
        executor.run(order, PATIENCE).unwrap();
    }
    let Outcome::Crashed(crash) = executor.run("fault", PATIENCE).unwrap().outcome else { panic!() };
    assert_eq!(crash.earlier, ["edge 2".into(), "edge 3".into()]);
}
