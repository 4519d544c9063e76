//! The holes of an idiom: names that start with `$`. `docs/idioms.md` describes each.

use espalier_ast::{Field, Flag, Kind, Name, NodeId, Tree, print_node};
use rustc_hash::FxHashMap;

use super::StandsFor;
use crate::knowledge::{Type, Types, Want};
use crate::text::TextKind;

#[derive(Clone, Copy, Debug)]
pub enum Hole {
    Value(Want),
    /// A class that the engine lacks.
    Missing,
    Wanted,
    Element,
    Result,
    Hostile(Want),
    SpecialKey,
    ConstructorOf(Type),
    Use(Name),
    Subject(Name),
    /// Alternatives: the arguments of this call, or the statements of this block.
    OneOf(NodeId),
    FirstOf(NodeId),
    Some(NodeId),
    Wasm,
    WasmResult,
    WasmCall(NodeId),
    Code(NodeId),
    Statements,
    Maybe(NodeId),
    Native(Name),
    Assume(Name, Type),
    AssumeLike(Name, Name),
    Weight(f32),
    Gives {
        expression: NodeId,
        stands_for: Option<StandsFor>,
        breaks: bool,
    },
}

impl Hole {
    fn is_statement(self) -> bool {
        use Hole::*;
        matches!(self, Statements | Native(_) | Assume(..) | AssumeLike(..) | Weight(_) | Gives { .. })
    }
}

/// Each hole by the node that it replaces.
pub fn find_all(tree: &Tree, types: &Types) -> Result<FxHashMap<NodeId, Hole>, String> {
    let mut holes = FxHashMap::default();
    let mut problem = None;
    tree.walk(Tree::ROOT, &mut |place, node| {
        let is_word = matches!(place.field, Field::Key | Field::Property) && !tree.flag(place.parent, Flag::Computed);
        let names_a_hole =
            place.field == Field::Label || place.field == Field::Callee && holes.contains_key(&place.parent);
        let Some(word) = word_of(tree, node).filter(|_| !is_word && !names_a_hole) else { return };
        match read(tree, node, word, types) {
            Some(hole) if !hole.is_statement() => _ = holes.insert(node, hole),
            Some(hole) if tree.kind(place.parent) == Kind::ExpressionStatement => {
                holes.extend([(place.parent, hole), (node, hole)])
            }
            // A value hole that is called, as in `$function()`.
            None if tree.kind(node) == Kind::CallExpression && value(word, types).is_some() => {}
            _ => {
                _ = problem.get_or_insert_with(|| {
                    format!("`{}` is not a hole that can stand there", print_node(tree, node).trim())
                })
            }
        }
    });
    problem.map_or(Ok(holes), Err)
}

/// What follows the `$` in a name, a callee or a label.
fn word_of(tree: &Tree, node: NodeId) -> Option<&'static str> {
    let named = match tree.kind(node) {
        Kind::CallExpression => tree.child(node, Field::Callee),
        Kind::LabeledStatement => tree.child(node, Field::Label),
        _ => node,
    };
    (tree.kind(named) == Kind::Identifier).then(|| tree.name(named).as_str().strip_prefix('$'))?
}

fn read(tree: &Tree, node: NodeId, word: &str, types: &Types) -> Option<Hole> {
    match tree.kind(node) {
        Kind::Identifier => value(word, types),
        Kind::LabeledStatement => {
            let body = tree.child(node, Field::Body);
            // JavaScript forbids a label inside one of the same name, so a digit may follow.
            match word.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
                "maybe" => Some(Hole::Maybe(body)),
                "oneOf" if tree.kind(body) == Kind::BlockStatement => Some(Hole::OneOf(body)),
                _ => None,
            }
        }
        _ => call(tree, node, word, types),
    }
}

fn value(word: &str, types: &Types) -> Option<Hole> {
    Some(Hole::Value(match word {
        "statements" => return Some(Hole::Statements),
        "wanted" => return Some(Hole::Wanted),
        "element" => return Some(Hole::Element),
        "result" => return Some(Hole::Result),
        "specialKey" => return Some(Hole::SpecialKey),
        "wasm" => return Some(Hole::Wasm),
        "wasmResult" => return Some(Hole::WasmResult),
        "fresh" => Want::Fresh,
        "int" => Want::INDEX,
        "numeric" => Want::Numeric,
        "textual" => Want::Textual,
        "key" => Want::Key,
        "source" => Want::Source,
        "object" => Want::OBJECT,
        "function" => Want::FUNCTION,
        "constructor" => Want::Constructor,
        "iterable" => Want::ITERABLE,
        _ => match types.find(word.into()) {
            Some(of) => Want::of(of),
            None => return word.starts_with(char::is_uppercase).then_some(Hole::Missing),
        },
    }))
}

fn call(tree: &Tree, node: NodeId, word: &str, types: &Types) -> Option<Hole> {
    let arguments: Vec<NodeId> = tree.list(node, Field::Arguments).collect();
    let of_kind = |node: NodeId, kind| (tree.kind(node) == kind).then_some(node);
    let name = |node| of_kind(node, Kind::Identifier).map(|node| tree.name(node));
    let text = |node| of_kind(node, Kind::StringLiteral).map(|node| tree.text(node));
    let number = |node| match tree.kind(node) {
        Kind::UnaryExpression => {
            of_kind(tree.child(node, Field::Argument), Kind::NumericLiteral).map(|node| -tree.number(node))
        }
        _ => of_kind(node, Kind::NumericLiteral).map(|node| tree.number(node)),
    };
    Some(match (word, &arguments[..]) {
        ("int", &[min, max]) => Hole::Value(Want::Integer(number(min)? as i64, number(max)?.max(number(min)?) as i64)),
        ("text", &[kind]) => Hole::Value(Want::Text(TextKind::from_name(text(kind)?)?)),
        ("hostile", &[hole]) => match read(tree, hole, word_of(tree, hole)?, types)? {
            Hole::Value(want) => Hole::Hostile(want),
            other => other,
        },
        ("constructorOf", &[class]) => types.find(text(class)?.into()).map_or(Hole::Missing, Hole::ConstructorOf),
        ("use", &[variable]) => Hole::Use(name(variable)?),
        ("subject", &[variable]) => Hole::Subject(name(variable)?),
        ("native", &[variable]) => Hole::Native(name(variable)?),
        ("oneOf", [_, ..]) => Hole::OneOf(node),
        ("firstOf", [_, ..]) => Hole::FirstOf(node),
        ("wasmCall", &[callee]) => Hole::WasmCall(callee),
        ("some", &[object]) => Hole::Some(of_kind(object, Kind::ObjectExpression)?),
        ("code", &[arrow]) => Hole::Code(of_kind(
            tree.child(of_kind(arrow, Kind::ArrowFunctionExpression)?, Field::Body),
            Kind::BlockStatement,
        )?),
        ("assume", &[variable, like]) => match name(like) {
            Some(other) => Hole::AssumeLike(name(variable)?, other),
            None => Hole::Assume(name(variable)?, types.named(text(like)?)),
        },
        ("weight", &[weight]) => Hole::Weight(number(weight).filter(|weight| *weight >= 0.0 && *weight < 1e9)? as f32),
        ("gives" | "breaks", &[what, expression]) => {
            let stands_for = match text(what)? {
                "convertible" => Some(StandsFor::Convertible),
                "object" => Some(StandsFor::Object),
                "iterable" => Some(StandsFor::Iterable),
                "function" => Some(StandsFor::Function),
                "constructor" => Some(StandsFor::Constructor),
                class => types.find(class.into()).map(StandsFor::Type),
            };
            Hole::Gives { expression, stands_for, breaks: word == "breaks" }
        }
        _ => return None,
    })
}
