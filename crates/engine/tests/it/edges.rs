use espalier_engine::EdgeSet;

#[test]
fn a_set_holds_what_was_put_in() {
    let mut set: EdgeSet = [700, 1, 64, 63].into_iter().collect();
    assert!(set.insert(128) && !set.insert(64));
    assert_eq!(set.iter().collect::<Vec<_>>(), [1, 63, 64, 128, 700]);
    assert_eq!((set.len(), set.contains(63), set.contains(62), set.contains(1 << 20)), (5, true, false, false));
    assert!(EdgeSet::default().is_empty() && !set.is_empty());
}

#[test]
fn difference_takes_sets_of_any_size() {
    let cases: [(&[u32], &[u32], &[u32]); 4] =
        [(&[], &[5], &[]), (&[5, 900], &[], &[5, 900]), (&[5, 6, 900], &[5], &[6, 900]), (&[5, 6], &[6, 900], &[5])];
    for (edges, known, expected) in cases {
        let [edges, known] = [edges, known].map(|edges| edges.iter().copied().collect::<EdgeSet>());
        assert_eq!(edges.difference(&known).collect::<Vec<_>>(), expected);
    }
}
