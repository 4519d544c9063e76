use std::sync::Arc;
use std::time::Duration;

use espalier_campaign::{Ending, Entry, Event, Id, Measurement, Origin, Priority, Sample, Statistics};
use espalier_store::{Adjustment, Error, Import, ObservedStep, Revision, Store};
use tempfile::{TempDir, tempdir};

pub fn workspace() -> (TempDir, Store) {
    let folder = tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    (folder, store)
}

pub fn sample(source: &str) -> Sample {
    Sample::new(Origin::Generated, source.into(), None)
}

pub fn import(source: &str, prelude: Option<&str>) -> Import {
    Import { sample: Sample::new(Origin::Imported, source.into(), prelude.map(Arc::from)), path: "test.js".into() }
}

fn measurement() -> Measurement {
    Measurement { ending: Ending::Threw, cost: Duration::from_micros(321), gained: [1, 70_000].into() }
}

pub fn kept(sample: Sample, supersedes: Option<Id>) -> Event {
    let entry = Entry { sample, priority: Priority::High, share: 0.0, measurement: Some(measurement()) };
    Event::Kept { entry: Box::new(entry), supersedes }
}

fn sources(entries: &[Entry]) -> Vec<&str> {
    entries.iter().map(|entry| &*entry.sample.source).collect()
}

/// Starts a run, records the events, and returns the corpus that the run began with.
pub fn run(store: &Store, build: &str, events: &[Event]) -> Vec<Entry> {
    let mut run = store.campaign("default").claim().unwrap().run(build).unwrap();
    let saved = run.start("engine", 1).unwrap();
    run.record(events).unwrap();
    saved.corpus
}

#[test]
fn a_sample_comes_back_as_it_went_in() {
    let (_folder, store) = workspace();
    let mut child = Sample::new(Origin::Mutated, "'\0é'; -- \"".into(), Some("var shared;".into()));
    (child.parent, child.seed, child.flags) = (Some(Id(u64::MAX)), Some(u64::MAX - 1), vec!["--flag".into()]);
    run(&store, "a", &[kept(child.clone(), None)]);
    let [entry] = &run(&store, "a", &[])[..] else { panic!("one sample") };
    assert_eq!(format!("{:?}", entry.sample), format!("{child:?}"));
    assert_eq!((entry.priority, &entry.measurement), (Priority::High, &Some(measurement())));
}

#[test]
fn another_build_keeps_the_samples_and_measures_afresh() {
    let (_folder, store) = workspace();
    run(&store, "a", &[kept(sample("1"), None)]);
    assert_eq!(run(&store, "b", &[])[0].measurement, None);
    assert_eq!(run(&store, "a", &[])[0].measurement, Some(measurement()));
    assert_eq!(
        store.campaign("default").claim().unwrap().run("a").unwrap().start("engine", 1).unwrap().earlier_runs,
        3
    );
    assert!(store.campaign("other").corpus(None).unwrap().is_empty());
}

#[test]
fn a_superseded_sample_leaves_the_corpus_and_can_return() {
    let (_folder, store) = workspace();
    let (campaign, large) = (store.campaign("default"), sample("1 + 1"));
    run(&store, "a", &[kept(large.clone(), None), kept(sample("1"), Some(large.id))]);
    let found = campaign.find_samples(None, &large.id.to_string()[..6]).unwrap();
    assert_eq!(found[0].superseded_by, Some(sample("1").id));
    assert_eq!(sources(&run(&store, "a", &[kept(large.clone(), None)])), ["1"]);
    assert_eq!(sources(&run(&store, "a", &[kept(sample("2"), Some(large.id))])), ["1 + 1", "1"]);
    assert_eq!(campaign.import(&[import("1 + 1", None)]).unwrap(), [true]);
    assert_eq!(sources(&run(&store, "a", &[])), ["1", "2", "1 + 1"]);
}

#[test]
fn one_run_at_a_time_picks_up_what_others_import() {
    let (folder, store) = workspace();
    let mut run = store.campaign("default").claim().unwrap().run("a").unwrap();
    run.start("engine", 1).unwrap();
    run.record(&[kept(sample("0"), None)]).unwrap();

    let other = Store::open(folder.path()).unwrap();
    assert!(matches!(other.campaign("default").claim(), Err(Error::Running(_))));
    assert!(other.campaign("second").claim().is_ok());
    let imports = [import("1", Some("var p;")), import("2", Some("var p;")), import("1", Some("var p;"))];
    assert_eq!(other.campaign("default").import(&imports).unwrap(), [true, true, false]);
    other.campaign("second").import(&[import("3", None)]).unwrap();

    let arrived = run.new_imports().unwrap();
    assert_eq!(sources(&arrived), ["1", "2"]);
    let prelude = |index: usize| arrived[index].sample.prelude.as_ref().unwrap();
    assert!(Arc::ptr_eq(prelude(0), prelude(1)));
    assert!(run.new_imports().unwrap().is_empty());
    drop(run);
    assert!(other.campaign("default").claim().is_ok());
}

#[test]
fn history_continues_across_runs() {
    let (_folder, store) = workspace();
    for edges in [10, 20] {
        run(
            &store,
            "a",
            &[Event::Progress(Statistics { elapsed: Duration::from_secs(3), edges, ..Default::default() })],
        );
    }
    let history = store.campaign("default").history().unwrap();
    assert_eq!(history.iter().map(|point| (point.seconds as u64, point.edges)).collect::<Vec<_>>(), [(3, 10), (6, 20)]);
}

#[test]
fn the_latest_revision_is_in_force() {
    let (_folder, store) = workspace();
    let campaign = store.campaign("default");
    let revision = |number, text: &str| Revision { number, configuration: text.into(), ..Revision::default() };
    assert_eq!(campaign.revision().unwrap(), revision(0, ""));
    let taken = [(1, "a = 1"), (2, "a = 2"), (2, "a = 3")]
        .map(|(number, text)| campaign.revise(&revision(number, text)).unwrap());
    assert_eq!(taken, [true, true, false]);
    assert_eq!(Revision { created: None, ..campaign.revision().unwrap() }, revision(2, "a = 2"));
}

#[test]
fn steering_outlives_a_minimisation_that_was_under_way() {
    let (_folder, store) = workspace();
    let campaign = store.campaign("default");
    let (tagged, planned) = (sample("1; 2;"), sample("3; 4;"));
    let mut run = campaign.claim().unwrap().run("build").unwrap();
    run.start("engine", 1).unwrap();
    run.record(&[kept(tagged.clone(), None), kept(planned.clone(), None)]).unwrap();

    let off = Adjustment { priority: Some(Priority::Off), add_tags: vec!["old".into()], ..Adjustment::default() };
    campaign.adjust(&[tagged.id], &off).unwrap();
    let plan = espalier_generate::Plan::parse("rule = [{ at = 'body[1]', lock = 'subtree' }]").unwrap();
    campaign.set_plan(planned.id, Some(&plan)).unwrap();
    run.record(&[kept(sample("1;"), Some(tagged.id)), kept(sample("3;"), Some(planned.id))]).unwrap();

    let steered = run.newly_steered().unwrap();
    assert_eq!(sources(&steered)[..2], ["3; 4;", "1;"]);
    assert!(steered[0].sample.plan.is_some() && steered[1].priority == Priority::Off);
    assert_eq!(campaign.corpus(None).unwrap()[1].tags, ["old"]);
    assert!(run.newly_steered().unwrap().is_empty());
}

#[test]
fn ten_weeks_of_history_stay_bounded_and_even() {
    let (_folder, store) = workspace();
    let day = |minutes: u64| Statistics {
        elapsed: Duration::from_secs(minutes * 60),
        executions: minutes * 6000,
        ..Default::default()
    };
    let events: Vec<_> = (0..=24 * 60).step_by(10).map(day).map(Event::Progress).collect();
    (0..70).for_each(|_| _ = run(&store, "a", &events));
    let history = store.campaign("default").history().unwrap();
    let widest = history.array_windows().map(|[before, after]| after.seconds - before.seconds).fold(0.0, f64::max);
    assert!(history.len() == 500 && history[0].seconds == 0.0 && widest < 70.0 * 86_400.0 / 100.0, "{widest}");
    assert!(history[1..].iter().all(|point| point.speed == 100.0));
}

#[test]
fn only_the_latest_steps_are_kept() {
    let (_folder, store) = workspace();
    let campaign = store.campaign("default");
    let step = |job| ObservedStep {
        worker: None,
        sequence: 0,
        time: 0,
        job,
        parent: Some(Id(job as u64 % 2)),
        mutations: Vec::new(),
        diff: String::new(),
        cut: false,
        outcome: Ending::Ok,
        new_edges: 0,
        kept: None,
    };
    campaign.add_steps(&(1..=1500).map(step).collect::<Vec<_>>()).unwrap();
    let jobs = |parent, after, limit| {
        campaign.steps(parent, after, limit).unwrap().iter().map(|step| step.job).collect::<Vec<_>>()
    };
    assert_eq!(jobs(None, 0, 2000), Vec::from_iter(501..=1500));
    assert_eq!(jobs(Some(Id(1)), 0, 2), [1497, 1499]);
    assert_eq!(jobs(None, 1499, 10), [1500]);
}

#[test]
fn asking_whether_a_campaign_runs_never_keeps_it_from_starting() {
    let (folder, store) = workspace();
    std::thread::scope(|threads| {
        let asker = threads.spawn(|| {
            let store = Store::open(folder.path()).unwrap();
            (0..20_000).for_each(|_| _ = store.campaign("default").is_running().unwrap());
        });
        while !asker.is_finished() {
            let _run = store.campaign("default").claim().unwrap();
            assert!(store.campaign("default").is_running().unwrap());
        }
    });
    assert!(!store.campaign("default").is_running().unwrap());
}
