//! What a program's variables turn out to be at run time, and which of its statements run.

use espalier_ast::schema::groups::FUNCTION;
use espalier_ast::{Field, Kind, Name, NodeId, Place, Tree};
use rustc_hash::FxHashMap;

use crate::knowledge::{Type, Types};
use crate::names::name;

const OBSERVER: &str = include_str!("observer.js");

/// What one run of a program showed. The default knows nothing, and takes every statement to run.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    variables: FxHashMap<Name, Seen>,
    /// Sorted.
    unreached: Vec<NodeId>,
}

#[derive(Clone, Debug)]
struct Seen {
    type_name: Name,
    keys: Box<[Name]>,
}

impl Observations {
    /// Reads what the program that [`instrument`] made of `tree` printed.
    pub fn read(tree: &Tree, output: &str) -> Self {
        let mut observations = Self::default();
        let mut is_reached = vec![false; tree.capacity()];
        for line in output.lines().filter_map(|line| line.strip_prefix('\t')) {
            let mut words = line.split('\t');
            match (words.next(), words.next()) {
                (Some(variable), Some(type_name)) => _ = observations.note(variable, type_name, words),
                (number, _) => {
                    let index = number.and_then(|number| number.parse::<usize>().ok());
                    index.and_then(|index| is_reached.get_mut(index)).into_iter().for_each(|reached| *reached = true);
                }
            }
        }
        if is_reached.contains(&true) {
            for (parent, field) in statement_lists(tree) {
                observations.unreached.extend(tree.list(parent, field).filter(|node| !is_reached[node.index()]));
            }
            observations.unreached.sort_unstable();
        }
        observations
    }

    /// Names come from an engine's output, so only those that are interned already are taken.
    fn note<'a>(&mut self, variable: &str, type_name: &str, keys: impl Iterator<Item = &'a str>) -> Option<()> {
        let type_name = Name::from_existing(&type_name.replace(' ', "")).unwrap_or(name!("Object"));
        let seen = Seen { type_name, keys: keys.filter_map(Name::from_existing).collect() };
        let earlier = self.variables.entry(Name::from_existing(variable)?).or_insert(seen);
        if earlier.type_name != type_name {
            earlier.type_name = name!("any");
        }
        Some(())
    }

    pub(crate) fn type_of(&self, variable: Name, types: &Types) -> Option<Type> {
        self.variables.get(&variable).map(|seen| types.find(seen.type_name).unwrap_or(Type::OBJECT))
    }

    pub(crate) fn keys_of(&self, variable: Name) -> &[Name] {
        self.variables.get(&variable).map_or(&[], |seen| &seen.keys)
    }

    pub(crate) fn is_reached(&self, statement: NodeId) -> bool {
        self.unreached.binary_search(&statement).is_err()
    }
}

/// The program with reports added. `print` is a JavaScript function that writes a line of output.
pub fn instrument(original: &Tree, print: &str) -> String {
    let mut tree = original.clone();
    let mut heads = FxHashMap::default();
    original.walk(Tree::ROOT, &mut |place, node| {
        if original.kind(node) == Kind::BlockStatement && place.field == Field::Body {
            heads.insert(node, place.parent);
        }
    });
    for (parent, field) in statement_lists(original) {
        let mut list = Vec::new();
        if let Some(head) = heads.get(&parent) {
            head_bindings(original, *head)
                .for_each(|pattern| report_variables(&mut tree, original, pattern, &mut list));
        }
        for statement in original.list(parent, field) {
            let number = tree.add_number(statement.index() as f64);
            list.extend([report(&mut tree, &[number]), statement]);
            report_variables(&mut tree, original, statement, &mut list);
        }
        tree.set_list(parent, field, list);
    }
    tree.replace(Place::new(Tree::ROOT, Field::Interpreter), None);
    let prologue = if original.has_use_strict(Tree::ROOT) { "'use strict';" } else { "" };
    format!("{prologue}var __observe = {OBSERVER}({print});\n{}", espalier_ast::print(&tree))
}

fn statement_lists(tree: &Tree) -> Vec<(NodeId, Field)> {
    let mut lists = vec![(Tree::ROOT, Field::Body)];
    tree.walk(Tree::ROOT, &mut |_, node| match tree.kind(node) {
        Kind::BlockStatement | Kind::StaticBlock => lists.push((node, Field::Body)),
        Kind::SwitchCase => lists.push((node, Field::Consequent)),
        _ => {}
    });
    lists
}

/// What a function, a loop or a `catch` declares for its body.
fn head_bindings(tree: &Tree, head: NodeId) -> impl Iterator<Item = NodeId> {
    let field = match tree.kind(head) {
        Kind::CatchClause => Some(Field::Param),
        Kind::ForInStatement | Kind::ForOfStatement => Some(Field::Left),
        kind => kind.is(FUNCTION).then_some(Field::Params),
    };
    field.into_iter().flat_map(move |field| tree.list(head, field))
}

fn report_variables(tree: &mut Tree, original: &Tree, declaration: NodeId, list: &mut Vec<NodeId>) {
    original.bound_names(declaration, &mut |id| {
        let name = original.name(id);
        let arguments = [tree.add_text(Kind::StringLiteral, &espalier_ast::string::escape(&name), None), id];
        list.push(report(tree, &arguments));
    });
}

fn report(tree: &mut Tree, arguments: &[NodeId]) -> NodeId {
    let (statement, call) = (tree.add(Kind::ExpressionStatement), tree.add(Kind::CallExpression));
    let callee = tree.add_name(Kind::Identifier, name!("__observe"));
    tree.set(call, Field::Callee, callee);
    tree.set_list(call, Field::Arguments, arguments.iter().copied());
    tree.set(statement, Field::Expression, call);
    statement
}
