use std::time::Duration;

use espalier_campaign::{Error, Event, Finding, Status, judge, reduce};
use espalier_generate::Config;

use crate::harness::{Workspace, executor, import};

const CRASH: &str = "fuzzilli('FUZZILLI_CRASH', 1);";

fn buried(crash: &str) -> String {
    let noise = |name: &str| (0..8).map(|n| format!("var {name}{n} = [{n}].map(x => x * 2);\n")).collect::<String>();
    format!("{}function f() {{\n  if (a1[0] > 0) {{\n    {crash}\n  }}\n}}\n{}f();\n", noise("a"), noise("b"))
}

fn finding_of(script: &str) -> Option<Finding> {
    judge(&executor().run(script, Duration::from_secs(10)).unwrap(), script, &[])
}

fn reduced(source: &str) -> Result<Finding, Error> {
    reduce(&mut executor(), source, &[], &Default::default())
}

fn check_reduced(finding: &Finding) {
    assert!(finding.triaged && finding.reproducer.lines().count() <= 2, "{finding:?}");
    assert_eq!((finding.shown(), finding.attempts.len()), (3, 3));
    assert_eq!(finding_of(&finding.reproducer).unwrap().signature, finding.signature);
    assert!(finding.output.contains("Assertion"), "{finding:?}");
}

/// Starts from a stored finding.
fn workspace_with(finding: &Finding, imports: &[&str]) -> Workspace {
    let imports = imports.iter().map(|source| import(source, None));
    Workspace { findings: [(finding.id, finding.clone())].into(), ..Workspace::with(imports) }
}

#[test]
fn reduces_one_program() {
    let finding = reduced(&buried(CRASH)).unwrap();
    check_reduced(&finding);
    assert_eq!(*finding.original, buried(CRASH));
}

#[test]
fn reduction_keeps_the_signature() {
    // Without the first line, it crashes in another way.
    let source = "var kind = 1;\nfuzzilli('FUZZILLI_CRASH', typeof kind == 'number' ? kind : 0);";
    check_reduced(&reduced(source).unwrap());
}

#[test]
fn refuses_to_reduce_what_shows_nothing() {
    assert!(matches!(reduced("throw 1"), Err(Error::NoFinding(outcome)) if outcome == "threw"));
    assert!(matches!(reduced("throw"), Err(Error::Parse(_))));
}

#[test]
fn crashing_imports_are_one_known_finding_and_no_parents() {
    let imports = [buried(CRASH), format!("1;\n{}", buried(CRASH))].map(|source| import(&source, None));
    let id = finding_of(CRASH).unwrap().id;
    let mut workspace = Workspace::with(imports.clone());
    workspace.fuzz_until(|workspace| workspace.findings.get(&id).is_some_and(|finding| finding.triaged));

    let first = workspace.events.iter().find(|event| !matches!(event, Event::Progress(_)));
    assert!(matches!(first, Some(Event::Found(first)) if first.reproducer == first.original && !first.triaged));
    let finding = &workspace.findings[&id];
    check_reduced(finding);
    assert!(finding.known && finding.count >= 2, "{finding:?}");
    for import in imports {
        assert_eq!(workspace.corpus[&import.sample.id].sample.source, import.sample.source);
        assert!(workspace.kept().all(|sample| sample.mutations.is_empty() || sample.parent != Some(import.sample.id)));
    }
}

#[test]
fn finishes_a_reduction_after_a_resume() {
    let finding = finding_of(&buried(CRASH)).unwrap();
    let mut workspace = workspace_with(&finding, &[]);
    workspace.fuzz(1, 5);
    assert!(!workspace.findings[&finding.id].triaged);
    workspace.fuzz_until(|workspace| workspace.findings[&finding.id].triaged);
    check_reduced(&workspace.findings[&finding.id]);
    assert_eq!(workspace.findings[&finding.id].original, finding.original);
}

#[test]
fn keeps_what_does_not_reproduce_until_a_repeat_does() {
    let finding = Finding { reproducer: "1;".into(), ..finding_of(CRASH).unwrap() };
    let mut workspace = workspace_with(&finding, &[]);
    workspace.fuzz_until(|workspace| workspace.findings[&finding.id].triaged);
    let flaky = &workspace.findings[&finding.id];
    assert!(flaky.is_flaky() && flaky.reproducer == finding.reproducer, "{flaky:?}");

    let mut workspace = workspace_with(flaky, &[&buried(CRASH)]);
    workspace.fuzz_until(|workspace| !workspace.findings[&finding.id].is_flaky());
    check_reduced(&workspace.findings[&finding.id]);
}

#[test]
fn keeps_each_distinct_reproducer_of_a_signature_once() {
    let other_cause = "Reflect.ownKeys(new Proxy({}, { ownKeys: fuzzilli.bind(0, 'FUZZILLI_CRASH', 1) }));";
    let first = reduced(CRASH).unwrap();
    let mut workspace = workspace_with(&first, &[other_cause]);
    workspace.fuzz_until(|workspace| workspace.findings.values().any(|finding| finding.parent == Some(first.id)));

    workspace
        .corpus
        .extend([buried(CRASH), buried(other_cause)].map(|it| import(&it, None)).map(|it| (it.sample.id, it)));
    workspace.fuzz(1, 300);
    let same: Vec<_> = workspace.findings.values().filter(|finding| finding.signature == first.signature).collect();
    assert_eq!(same.len(), 2, "{same:#?}");
    assert_eq!(workspace.findings[&first.id].reproducer, first.reproducer);
    assert_eq!(workspace.findings[&first.id].count, 4);
}

#[test]
fn reduces_what_shows_only_now_and_then() {
    let source = buried("if (Math.random() < 0.7) fuzzilli('FUZZILLI_CRASH', 1);");
    let finding = Finding { reproducer: source.into(), ..finding_of(CRASH).unwrap() };
    let finding = espalier_campaign::triage(&mut executor(), finding, &Default::default()).unwrap();
    assert!(finding.reproducer.lines().count() < 10 && finding.shown() > 0, "{finding:?}");
}

#[test]
fn rules_set_the_depth_and_what_is_ignored() {
    let shown = finding_of("fuzzilli('FUZZILLI_CRASH', 0)").unwrap();
    for (rules, signature, status) in [
        ("depth = 0", "SIGSEGV", Status::New),
        ("depth = 2", "SIGSEGV in host_fuzzilli < js_call_c_function", Status::New),
        ("depth = 1\nignore_frames = ['host_*']", "SIGSEGV in js_call_c_function", Status::New),
        ("depth = 1\nignore = ['* in host_*']", "SIGSEGV in host_fuzzilli", Status::Ignored),
    ] {
        let signed = shown.clone().signed(&Config::parse(&format!("[triage]\n{rules}")).unwrap().triage);
        assert_eq!((signed.signature.as_str(), signed.status), (signature, status));
    }
}

#[test]
fn new_rules_do_not_multiply_a_finding() {
    let first = reduced("fuzzilli('FUZZILLI_CRASH', 0)").unwrap();
    let config = Config::parse("[triage]\ndepth = 1").unwrap();
    let mut workspace = Workspace { config, ..workspace_with(&first, &["1; fuzzilli('FUZZILLI_CRASH', 0)"]) };
    workspace.fuzz_until(|workspace| workspace.findings[&first.id].count == 2);
    assert_eq!(workspace.findings.values().filter(|finding| finding.known).count(), 1);
}
