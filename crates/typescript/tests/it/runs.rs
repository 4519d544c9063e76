use std::time::Duration;

use espalier_typescript::{Framework, Remark};
use serde_json::{Value, json};

use crate::{Project, fuzz};

fn check(remarks: &[Remark], expected: &[(&str, &str)]) {
    for (subject, text) in expected {
        let is_it = |remark: &Remark| remark.subject.starts_with(subject) && remark.text.contains(text);
        assert!(remarks.iter().any(is_it), "no {subject}: {text} in {remarks:#?}");
    }
}

#[test]
fn trouble_ends_one_case_and_is_named() {
    let project = Project::new("hostile");
    let mut options = project.options(Some(Framework::Vitest));
    options.time_for_each = Duration::from_millis(500);
    let summary = fuzz(&options);
    let bugs = [
        ("spin(true)", "hangs"),
        ("forever()", "never settles"),
        ("initial([])", "TypeError"),
        ("last([])", "declared type"),
    ];
    check(&summary.bugs, &bugs);
    check(
        &summary.skipped,
        &[
            ("quit", "process.exit"),
            ("scribble", "uses files"),
            ("listen", "no MessagePort"),
            ("year", "differs between runs, days"),
        ],
    );
    project.run("vitest", &["run", "--sequence.shuffle"]);
    assert!(!project.root.join("src/scribbled").exists());
}

#[test]
fn decorators_are_ranges_and_skips() {
    let project = Project::new("decorated");
    let seeds = r#"{"/elsewhere/person.js": {"Person": {"instances": [{"age": 64}]}}}"#;
    project.write("fuzzInstances.json", seeds);
    let summary = fuzz(&project.options(None));
    check(&summary.skipped, &[("Person.secret", "@fuzzSkipMethod")]);
    assert_eq!(project.read("fuzzInstances.json"), seeds);

    let older = serde_json::to_value(summary.results.iter().find(|function| function.name == "older")).unwrap();
    let pairs = older["results"].as_array().unwrap();
    let within = |value: &Value, range: std::ops::RangeInclusive<i64>| {
        value.as_i64().is_some_and(|number| range.contains(&number))
    };
    for pair in pairs {
        assert!(within(&pair["instance"]["age"], 18..=65), "{pair}");
        assert!(pair["args"][0].as_array().unwrap().iter().all(|year| within(year, 5..=7)), "{pair}");
        assert!(pair["args"].get(1).is_none_or(|note| *note == json!({ "$undefined": null })), "{pair}");
    }
    assert!(pairs.iter().any(|pair| pair["result"] == true), "{older}");
}
