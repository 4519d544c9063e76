use espalier_ast::{Path, Tree, parse};

const SOURCE: &str = "let a = [1, , 2]; if (a) f(a);";

/// The kind at the path, or why there is none.
fn check(path: &str, expected: &str) {
    let tree = parse(SOURCE, None).unwrap();
    let found = path.parse::<Path>().and_then(|path| path.resolve(&tree));
    assert_eq!(found.map_or_else(|error| error.to_string(), |id| tree.kind(id).to_string()), expected);
}

#[test]
fn resolves() {
    check("Program", "Program");
    check("body[1].test", "Identifier");
    check("Program.body[1]", "IfStatement");
    check("body[0].declarations[0].init.elements[2]", "NumericLiteral");
}

#[test]
fn says_where_it_stops() {
    check("body[2]", "stops matching after `Program` (Program): there is no `body[2]`, as the list's length is 2");
    check("body", "stops matching after `Program` (Program): `body` is a list, so name an entry such as `body[0]`");
    check("body[1].alternate", "stops matching after `body[1]` (IfStatement): `alternate` is empty");
    check("body[1].test[0]", "stops matching after `body[1]` (IfStatement): `test` is not a list");
    check("body[1].tag", "stops matching after `body[1]` (IfStatement): unknown field `tag`; the nearest is `test`");
    check("body[1].tset", "unknown field `tset`; the nearest is `test`");
    check("body[-1]", "`body[-1]` needs an index such as `[0]`");
}

#[test]
fn every_listed_path_leads_back_to_its_node() {
    let tree = parse(SOURCE, None).unwrap();
    let mut count = 0;
    Path::walk(&tree, &mut |path, id| {
        assert_eq!(path.to_string().parse::<Path>().unwrap().resolve(&tree), Ok(id));
        assert_eq!(Path::of(&tree, id).as_ref(), Some(path));
        count += 1;
    });
    assert_eq!(count, tree.size(Tree::ROOT));
}
