use espalier_ast::{pack, parse, to_json, unpack};

#[test]
fn a_packed_tree_comes_back_whole() {
    let long = format!("[{}, '{}']", "a, , ".repeat(200), "\u{e9}".repeat(20_000));
    for source in [&*long].into_iter().chain(crate::programs().collect::<Vec<_>>()) {
        let tree = parse(source, None).unwrap();
        let bytes = pack(&tree);
        assert_eq!(to_json(&unpack(&bytes).unwrap()), to_json(&tree), "{source}");
        assert!(unpack(&bytes[1..]).is_none() && unpack(&bytes[..bytes.len() - 1]).is_none(), "{source}");
    }
}
