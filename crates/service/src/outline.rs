//! A sample's tree beside its code, for a display that links the two.

use espalier_ast::{Kind, NodeId, Tree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Result, Scope, corpus};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Outline {
    pub source: String,
    /// Each comes before its children.
    pub nodes: Vec<OutlineNode>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct OutlineNode {
    #[serde(rename = "type")]
    pub kind: String,
    /// Its position in the list.
    pub parent: Option<usize>,
    /// The last step of its path, such as `test` or `body[1]`.
    pub step: String,
    /// In UTF-16 code units, as JavaScript counts. A node without code of its own is empty, at its parent's start.
    pub start: usize,
    pub end: usize,
}

pub fn outline(scope: &Scope, id: &str) -> Result<Outline> {
    Ok(Outline::of(&corpus::parse(&corpus::find(&scope.open()?, scope, id)?.entry.sample)?))
}

impl Outline {
    fn of(tree: &Tree) -> Self {
        let (source, spans) = espalier_ast::print_with_spans(tree);
        let mut units = vec![0; source.len() + 1];
        for (byte, character) in source.char_indices() {
            units[byte + character.len_utf8()] = units[byte] + character.len_utf16();
        }

        let (mut nodes, mut positions) = (Vec::<OutlineNode>::new(), vec![0; tree.capacity()]);
        let mut add = |node: NodeId, parent: Option<NodeId>, step: String| {
            let parent = parent.map(|parent| positions[parent.index()]);
            let outer = parent.map_or(0, |parent: usize| nodes[parent].start);
            let (start, end) =
                spans[node.index()].as_ref().map_or((outer, outer), |it| (units[it.start], units[it.end]));
            positions[node.index()] = nodes.len();
            nodes.push(OutlineNode { kind: tree.kind(node).name().into(), parent, step, start, end });
        };
        add(Tree::ROOT, None, Kind::Program.name().into());
        tree.walk(Tree::ROOT, &mut |place, node| {
            add(node, Some(place.parent), espalier_ast::Path::through(tree, &[place]).to_string());
        });
        Self { source, nodes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes the step and the code of each node below the first statement.
    fn check(source: &str, expected: &[(&str, &str)]) {
        let Outline { source, nodes } = Outline::of(&espalier_ast::parse(source, None).unwrap());
        let units: Vec<_> = source.encode_utf16().collect();
        let code = |node: &OutlineNode| String::from_utf16(&units[node.start..node.end]).unwrap();
        let found: Vec<_> = nodes[2..].iter().map(|node| (node.step.as_str(), code(node))).collect();
        assert_eq!(found, expected.iter().map(|&(step, code)| (step, code.to_owned())).collect::<Vec<_>>());
    }

    #[test]
    fn nodes_stand_where_their_code_is() {
        check("𝒳 + é", &[("expression", "𝒳 + é"), ("left", "𝒳"), ("right", "é")]);
        check("({ a })", &[("expression", "{ a }"), ("properties[0]", "a"), ("key", ""), ("value", "a")]);
        check(
            "for (let a;;) b",
            &[("init", "let a"), ("declarations[0]", "a"), ("id", "a"), ("body", "b;"), ("expression", "b")],
        );
    }
}
