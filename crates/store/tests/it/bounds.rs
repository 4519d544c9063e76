//! What must not grow for ever.

use std::time::Duration;

use espalier_campaign::{Ending, Event, Measurement, Origin, Sample};
use espalier_store::{Activity, ActivityFilter, Capability, Import, Store};
use rusqlite::Connection;
use tempfile::tempdir;

#[test]
fn three_builds_keep_their_measurements_and_a_crash_stays_known() {
    let folder = tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    let (campaign, sample) = (store.campaign("default"), Sample::new(Origin::Imported, "1".into(), None));
    campaign.import(&[Import { sample: sample.clone(), path: "a.js".into() }]).unwrap();
    for (build, ending) in
        ["a", "b", "c", "d", "e", "c", "f"].into_iter().zip([Ending::Crashed; 2].into_iter().chain([Ending::Ok; 5]))
    {
        let mut run = campaign.claim().unwrap().run(build).unwrap();
        run.start("engine", 1).unwrap();
        let measurement = Measurement { ending, cost: Duration::ZERO, gained: [1].into() };
        run.record(&[Event::Measured { sample: sample.id, measurement }]).unwrap();
    }
    let is_kept = |build: &&str| campaign.corpus(Some(build)).unwrap()[0].entry.measurement.is_some();
    assert_eq!(["a", "b", "c", "d", "e", "f"].into_iter().filter(is_kept).collect::<Vec<_>>(), ["b", "c", "e", "f"]);
    assert_eq!(campaign.reproducers().unwrap(), [sample.id]);
}

#[test]
fn the_activity_log_drops_the_oldest_entries_of_the_same_key() {
    let folder = tempdir().unwrap();
    let store = Store::create(folder.path()).unwrap();
    let fill = "PRAGMA foreign_keys = OFF;
                WITH RECURSIVE times (time) AS (SELECT 1 UNION ALL SELECT time + 1 FROM times LIMIT 25000)
                INSERT INTO activity SELECT time, 'user', iif(time = 1, 7, NULL), 'fuzz', NULL, 'manage', NULL FROM times";
    Connection::open(folder.path().join("workspace.sqlite")).unwrap().execute_batch(fill).unwrap();
    let (user, operation, capability) = ("user".into(), "fuzz".into(), Capability::Manage);
    store
        .log(&Activity { time: 25_001, user, key: None, operation, campaign: None, capability, request: None })
        .unwrap();
    let (oldest, total) = store.activity(&ActivityFilter::default(), 19_999..20_001).unwrap();
    assert_eq!((oldest[0].time, oldest[1].key, total), (5002, Some(7), 20_001));
}
