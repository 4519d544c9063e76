//! The address of a node: Babel's fields from `Program`, such as `body[1].test`.

use std::fmt;
use std::str::FromStr;

use crate::spelling::{quoted, unknown};
use crate::{Field, Kind, NodeId, Place, Tree};

/// The way from the root to a node. The root's own is empty, and is written `Program`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(Vec<Step>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Step {
    field: Field,
    /// Present for a list.
    index: Option<usize>,
}

/// Why a path is malformed, or where it stops matching a tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PathError(String);

impl Path {
    /// The path through these places, which run from the root.
    pub fn through(tree: &Tree, places: &[Place]) -> Self {
        Self(places.iter().map(|&place| Step::at(tree, place)).collect())
    }

    /// The path of a node, unless it is unreachable.
    pub fn of(tree: &Tree, node: NodeId) -> Option<Self> {
        let mut found = None;
        Self::walk(tree, &mut |path, id| {
            if id == node {
                found = Some(path.clone());
            }
        });
        found
    }

    /// Visits every node with its path, each before its children, from the root on.
    pub fn walk(tree: &Tree, visit: &mut impl FnMut(&Path, NodeId)) {
        Self::default().walk_from(tree, Tree::ROOT, visit);
    }

    fn walk_from(&mut self, tree: &Tree, id: NodeId, visit: &mut impl FnMut(&Path, NodeId)) {
        visit(self, id);
        for (place, child) in tree.children(id) {
            self.0.push(Step::at(tree, place));
            self.walk_from(tree, child, visit);
            self.0.pop();
        }
    }

    /// The node at the end of the path.
    pub fn resolve(&self, tree: &Tree) -> Result<NodeId, PathError> {
        self.0.iter().enumerate().try_fold(Tree::ROOT, |id, (taken, step)| {
            step.follow(tree, id).map_err(|reason| {
                let reached = Self(self.0[..taken].to_vec());
                PathError(format!("stops matching after `{reached}` ({}): {reason}", tree.kind(id)))
            })
        })
    }
}

impl Step {
    fn at(tree: &Tree, place: Place) -> Self {
        let is_list = tree.kind(place.parent).field(place.field).is_some_and(|spec| spec.is_list());
        Self { field: place.field, index: is_list.then_some(place.index) }
    }

    fn follow(self, tree: &Tree, parent: NodeId) -> Result<NodeId, String> {
        let Self { field, index } = self;
        let kind = tree.kind(parent);
        let Some(spec) = kind.field(field) else {
            return Err(unknown("field", field.name(), kind.spec().fields.iter().map(|spec| spec.field.name())));
        };
        let entries = tree.entries(parent, field);
        match (spec.is_list(), index) {
            (true, None) => Err(format!("`{field}` is a list, so name an entry such as `{field}[0]`")),
            (false, Some(_)) => Err(format!("`{field}` is not a list")),
            _ => match entries.get(index.unwrap_or(0)) {
                Some(entry) => entry.ok_or_else(|| format!("`{self}` is empty")),
                None => Err(format!("there is no `{self}`, as the list's length is {}", entries.len())),
            },
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let (name, index) = match text.split_once('[') {
            None => (text, None),
            Some((name, rest)) => {
                let index = rest.strip_suffix(']').and_then(|digits| digits.parse().ok());
                (name, Some(index.ok_or_else(|| format!("{} needs an index such as `[0]`", quoted(text)))?))
            }
        };
        let names = Field::ALL.iter().map(|field| field.name());
        Ok(Self { field: Field::from_name(name).ok_or_else(|| unknown("field", name, names))?, index })
    }
}

impl FromStr for Path {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        let mut steps = text.trim().split('.').peekable();
        steps.next_if_eq(&Kind::Program.name());
        steps.map(Step::parse).collect::<Result<_, _>>().map(Self).map_err(PathError)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.0.split_first() else { return Kind::Program.fmt(formatter) };
        first.fmt(formatter)?;
        rest.iter().try_for_each(|step| write!(formatter, ".{step}"))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.field.fmt(formatter)?;
        self.index.map_or(Ok(()), |index| write!(formatter, "[{index}]"))
    }
}
