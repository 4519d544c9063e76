//! Rules for methods and the members of classes.

use super::names::has_key;
use super::{Checked, Checker, Marks, require};
use crate::{Field, Flag, Kind, Name, NodeId, Tree};

impl Checker<'_> {
    pub(super) fn method(&self, id: NodeId) -> Checked {
        let tree = self.tree;
        self.key(id)?;
        let parameters_fit = match (tree.choice(id), tree.entries(id, Field::Params)) {
            ("method", _) => return Ok(()),
            ("constructor", _) | ("get", []) => true,
            ("set", [Some(parameter)]) => tree.kind(*parameter) != Kind::RestElement,
            _ => false,
        };
        require(parameters_fit, id, "a getter takes no parameter and a setter one")?;
        require(self.is_plain(id), id, "an accessor or a constructor cannot be async or a generator")
    }

    pub(super) fn class_body(&mut self, id: NodeId, marks: Marks) -> Checked {
        let tree = self.tree;
        let mut private_members = Vec::new();
        let mut has_constructor = false;
        for member in tree.list(id, Field::Body) {
            match tree.kind(member) {
                Kind::StaticBlock => {}
                Kind::ClassPrivateMethod | Kind::ClassPrivateProperty => {
                    let name = private_name(tree, tree.child(member, Field::Key));
                    require(name != "constructor", member, "a member cannot have this name")?;
                    private_members.push((name, member));
                }
                kind => {
                    let is_static = tree.flag(member, Flag::Static);
                    let is_constructor = tree.choice(member) == "constructor";
                    let named_constructor =
                        has_key(tree, member, "constructor") && !(is_static && kind == Kind::ClassMethod);
                    require(
                        named_constructor == is_constructor,
                        member,
                        "only the constructor is named `constructor`",
                    )?;
                    require(
                        !(is_static && has_key(tree, member, "prototype")),
                        member,
                        "a member cannot have this name",
                    )?;
                    require(!(is_constructor && has_constructor), member, "a class has two constructors")?;
                    has_constructor |= is_constructor;
                }
            }
        }
        self.claim_private_names(private_members, marks)
    }

    fn claim_private_names(&mut self, mut members: Vec<(Name, NodeId)>, marks: Marks) -> Checked {
        let tree = self.tree;
        members.sort_unstable();
        for namesakes in members.chunk_by(|first, second| first.0 == second.0) {
            let distinct = match *namesakes {
                [_] => true,
                [(_, first), (_, second)] => {
                    matches!((tree.choice(first), tree.choice(second)), ("get", "set") | ("set", "get"))
                        && tree.flag(first, Flag::Static) == tree.flag(second, Flag::Static)
                }
                _ => false,
            };
            require(distinct, namesakes[0].1, "this private name is declared twice")?;
        }
        let is_declared = |it: &mut NodeId| members.binary_search_by_key(&private_name(tree, *it), |it| it.0).is_ok();
        self.private_uses.extract_if(marks.private_uses.., is_declared).for_each(drop);
        Ok(())
    }
}

fn private_name(tree: &Tree, id: NodeId) -> Name {
    tree.name(tree.child(id, Field::Id))
}
