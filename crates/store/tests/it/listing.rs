//! The table behind pages of samples follows every change to them.

use espalier_campaign::{Ending, Origin, Priority};
use espalier_store::{Adjustment, SampleFilter, SampleOrder, Store};

use crate::campaigns::{import, kept, run, sample, workspace};

#[track_caller]
fn check(store: &Store, campaign: &str, filter: SampleFilter, order: SampleOrder, expected: &[&str]) {
    let (page, total) = store.campaign(campaign).page(&filter, order, 0..10).unwrap();
    assert_eq!(page.iter().map(|stored| &*stored.entry.sample.source).collect::<Vec<_>>(), expected);
    assert_eq!(total, expected.len() as u64);
}

#[test]
fn pages_follow_minimisation_steering_builds_and_clones() {
    let (_folder, store) = workspace();
    let (campaign, all) = (store.campaign("default"), SampleFilter::default);
    let (large, mut child) = (sample("1 + 1"), sample("333"));
    child.parent = Some(large.id);
    campaign.import(&[import("22", None)]).unwrap();
    run(&store, "a", &[kept(large.clone(), None), kept(child.clone(), None), kept(sample("1"), Some(large.id))]);
    let off = Adjustment { priority: Some(Priority::Off), add_tags: vec!["old".into()], ..Adjustment::default() };
    campaign.adjust(&[child.id], &off).unwrap();
    campaign.clone_as("copy").unwrap();

    let both = [large.id, child.id];
    let threw = || SampleFilter { outcome: Some(Ending::Threw), ..all() };
    for name in ["default", "copy"] {
        let filtered = |filter, expected: &[&str]| check(&store, name, filter, SampleOrder::Newest, expected);
        filtered(all(), &["1", "333", "22"]);
        filtered(threw(), &["1", "333"]);
        filtered(SampleFilter { origin: Some(Origin::Imported), ..all() }, &["22"]);
        filtered(SampleFilter { priority: Some(Priority::Off), tag: Some("old"), ..all() }, &["333"]);
        filtered(SampleFilter { parent: Some(large.id), has_plan: Some(false), ..threw() }, &["333"]);
        filtered(SampleFilter { among: Some(&both), ..all() }, &["333"]);
        filtered(SampleFilter { except: &both[1..], ..threw() }, &["1"]);
        check(&store, name, all(), SampleOrder::Largest, &["333", "22", "1"]);
        check(&store, name, all(), SampleOrder::MostEdges, &["1", "333", "22"]);
    }
    let (page, total) = campaign.page(&all(), SampleOrder::Smallest, 1..2).unwrap();
    assert_eq!((&*page[0].entry.sample.source, page.len(), total), ("22", 1, 3));
    for rows in [0..0, 0..1, 1..9, 5..9] {
        assert_eq!(campaign.page(&threw(), SampleOrder::Newest, rows).unwrap().1, 2);
    }

    campaign.adjust(&[child.id], &Adjustment { remove_tags: vec!["old".into()], ..Adjustment::default() }).unwrap();
    check(&store, "default", SampleFilter { tag: Some("old"), ..all() }, SampleOrder::Oldest, &[]);

    run(&store, "b", &[]);
    check(&store, "default", threw(), SampleOrder::Oldest, &[]);
    run(&store, "a", &[]);
    check(&store, "default", threw(), SampleOrder::Oldest, &["333", "1"]);
}
