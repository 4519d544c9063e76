//! Importing tests that are laid out like test262's and V8's.

use std::os::unix::fs::symlink;

use crate::import::problems;
use crate::project::Project;

const SUITES: [(&str, &str); 9] = [
    ("262/harness/assert.js", "function assert(condition) { if (!condition) throw 1; }"),
    ("262/harness/twice.js", "/*---\nincludes: [two.js]\n---*/ function twice(n) { assert(false); return n * two; }"),
    ("262/harness/two.js", "var two = 2;"),
    ("262/test/a_FIXTURE.js", "export default 1"),
    ("v8/test/mjsunit/mjsunit.js", "function assertEquals() { throw 1; }"),
    ("v8/test/mjsunit/lib/one.js", "'use strict'; const one = 1; assertTrue(false);"),
    ("v8/test/mjsunit/lib/two.js", "load('test/mjsunit/lib/one.js'); const two = one + 1;"),
    ("v8/test/mjsunit/lib/cycle.js", "load('test/mjsunit/lib/cycle.js'); var cycle = 3;"),
    ("secret.js", "var secret;"),
];
const STRICTNESS: &str = "fuzzilli('FUZZILLI_PRINT', (function () { return this ? 'sloppy' : 'strict'; })());";

/// Imports a test, and expects its export to print this without the suite at hand. `say` prints.
fn check(path: &str, source: &str, expected: &str) {
    let project = Project::with(&SUITES);
    project.write(path, source.replace("say(", "fuzzilli('FUZZILLI_PRINT', "));
    let report = project.json(&format!("corpus import {path}"));
    assert!(report["imported"] == 1 && problems(&report, "failed").is_empty(), "{source}: {report}");
    project.write("exported.js", &project.exported()[0]);
    assert_eq!(
        project.json("run exported.js")["output"].as_str().unwrap().trim().replace('\n', " "),
        expected,
        "{source}"
    );
}

#[test]
fn test262() {
    let check = |matter: &str, source: &str, expected| {
        check("262/test/deep/a.js", &format!("/*---\ndescription: a test\n{matter}\n---*/\n{source}"), expected);
    };
    check("", "assert.sameValue(say(1), 2); assert.throws(Error, () => { say(2); throw 0 }); say(3)", "1 2 3");
    check("includes: [twice.js, two.js]", "say(twice(4))", "8");
    check("includes: [propertyHelper.js]", "verifyProperty(null, say(1)); verifyNotWritable({}, say(2))", "1 2");
    check("flags: [async]\nincludes: [asyncHelpers.js]", "asyncTest(async () => { await 0; say(1); throw 0 })", "1");
    check("flags: [async]", "assert.throwsAsync(Error, async () => say(1)).then($DONE, $DONE)", "1");
    check("", "$262.evalScript('var made = 5'); say(made); say(new Test262Error() instanceof Test262Error)", "5 true");
    check("includes: [two.js]", STRICTNESS, "sloppy");
    check("includes: [two.js]\nflags: [onlyStrict]", STRICTNESS, "strict");
    check("includes: [two.js]", &format!("'other'; 'use strict'; {STRICTNESS}"), "strict");
    check("flags: [module]", STRICTNESS, "strict");
    check("flags: [raw]", "say(typeof assert)", "undefined");
    check("", "let assert = 7; say(assert)", "7");
    check("negative:\n  phase: runtime\n  type: RangeError", "throw new RangeError('due')", "Uncaught RangeError: due");
}

#[test]
fn mjsunit() {
    let check = |source: &str, expected| check("v8/test/mjsunit/regress/a.js", source, expected);
    check("assertEquals(say(1), 2); assertThrows(() => { say(2); throw 0 }); assertUnreachable(); say(3)", "1 2 3");
    check(r#"assertThrows("say(1); assertTrue(false); say(2); (0)()"); assertEarlyError("(")"#, "1 2");
    check("assertPromiseResult(Promise.reject(4), assertUnreachable, (value) => say(value))", "4");
    check("load('test/mjsunit/lib/two.js'); d8.file.execute('test/mjsunit/lib/one.js'); say(one + two)", "3");
    check("// Files: test/mjsunit/lib/one.js\n// Files: test/mjsunit/lib/cycle.js\nsay(one + cycle)", "4");
    check("if (true) { load('../lib/one.js'); } load('test/mjsunit/mjsunit.js'); assertEquals(0, say(one))", "1");
    check(&format!("load('test/mjsunit/lib/one.js'); {STRICTNESS}"), "sloppy");
    check(&format!("'use strict'; load('test/mjsunit/lib/cycle.js'); {STRICTNESS}"), "strict");
    check("function load(name) { say(name) } load('mine')", "mine");
}

#[test]
fn helpers_become_preludes_and_not_samples() {
    let project = Project::with(&SUITES);
    project.write("262/test/a.js", "/*---\nincludes: [twice.js]\n---*/ twice(1)");
    project.write("262/test/negative.js", "/*---\nnegative:\n  phase: parse\n---*/ 1 = 2");
    project.write("v8/test/mjsunit/a.js", "load('test/mjsunit/lib/two.js'); load('test/mjsunit/lib/cycle.js'); two");
    project.write("v8/test/mjsunit/again.js", "// Flags: --other\nload('test/mjsunit/a.js')");
    let report = project.json("corpus import 262 v8/test/mjsunit --root .");
    assert_eq!([&report["imported"], &report["helpers"]], [2, 8]);
    let skipped = [
        ("262/test/negative.js", "test262 test that is meant not to parse"),
        ("v8/test/mjsunit/again.js", "no code of its own"),
    ];
    assert_eq!(problems(&report, "skipped"), skipped);
    let sample = project.json(&format!("corpus show {}", project.list("corpus list")[1]["id"].as_str().unwrap()));
    assert_eq!(sample["source"], "two;\n");
    assert!(sample["prelude"].as_str().unwrap().contains("const two"));
}

#[test]
fn includes_come_only_from_under_the_root() {
    let project = Project::with(&SUITES);
    symlink(project.path("secret.js"), project.path("v8/link.js")).unwrap();
    project.write("v8/broken.js", "\n(");
    let check = |path: &str, source: &str, root: &str, cause: Option<&str>| {
        project.write(path, source);
        let report = project.json(&format!("corpus import --no-run {path} {root}"));
        assert_eq!(problems(&report, "skipped"), Vec::from_iter(cause.map(|cause| (path, cause))), "{source}");
    };
    let (test, outside) = ("v8/test/mjsunit/a.js", Some("include outside the root"));
    check(test, "load('../secret.js'); 1", "", outside);
    check(test, "load('link.js'); 1", "", outside);
    check(test, &format!("load('{}'); 1", project.path("secret.js").display()), "", outside);
    check(test, "// Files: ../secret.js\n1", "", outside);
    check("262/test/a.js", "/*---\nincludes: [../../secret.js]\n---*/ 1", "", outside);
    check("262/test/a.js", "/*---\nincludes: [two.js]\n---*/ 1", "--root 262/test", Some("include not found"));
    check(test, "load('absent.js'); 1", "", Some("include not found"));
    check(test, "load('broken.js'); 1", "", Some("include cannot be used"));
    check(test, "load('test/mjsunit/lib/two.js'); 1", "--root v8/test/mjsunit", None);
    check(test, "load('link.js'); 1", "--root .", None);
}

#[test]
fn a_tests_flags_stay_with_its_descendants_where_the_profile_allows_them() {
    const ALLOWED: &str = "--enable-experimental-regexp-engine";
    let test = "// Flags: --enable_experimental_regexp_engine --no-such-flag\r\n// Flags: --print-bytecode\r\nprint(RegExp('a', 'l').flags);";
    let project = Project::with(&[("a.js", test)]);
    assert_eq!(project.json("run a.js --engine node")["output"], "l\n");
    assert!(problems(&project.json("corpus import a.js --engine node"), "failed").is_empty());

    let id = project.list("corpus list")[0]["id"].as_str().unwrap().to_owned();
    project.json(&format!("corpus set {id} --share 1"));
    project.json("fuzz --engine node --jobs 1 --executions 200");
    let show = |sample: &serde_json::Value| project.json(&format!("corpus show {}", sample["id"].as_str().unwrap()));
    let children: Vec<_> =
        project.list("corpus list").iter().map(show).filter(|sample| sample["parent"] == *id).collect();
    assert!(!children.is_empty());
    children.iter().for_each(|child| assert_eq!(child["flags"], serde_json::json!([ALLOWED])));
}
