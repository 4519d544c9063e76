//! Rules for identifiers and keys.

use super::{Checked, Site, require};
use crate::{Field, Flag, Kind, NodeId, Role, Tree};

pub(super) fn identifier(tree: &Tree, id: NodeId, site: &Site) -> Checked {
    let name = tree.name(id).as_str().as_bytes();
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii();
    let well_formed = name.first().is_some_and(|first| !first.is_ascii_digit()) && name.iter().all(is_part);
    require(well_formed, id, "this name is no identifier")?;
    if site.role == Role::Word && site.field != Field::Label {
        return Ok(());
    }
    let context = &site.context;
    let reserved = match name {
        b"await" => context.await_reserved,
        b"yield" => context.yield_reserved || context.strict,
        b"arguments" if site.role == Role::Value => context.arguments_forbidden,
        b"arguments" | b"eval" => context.strict && matches!(site.role, Role::Binding | Role::Target),
        b"implements" | b"interface" | b"let" | b"package" | b"private" | b"protected" | b"public" | b"static" => {
            context.strict
        }
        b"break" | b"case" | b"catch" | b"class" | b"const" | b"continue" | b"debugger" | b"default" | b"delete"
        | b"do" | b"else" | b"enum" | b"export" | b"extends" | b"false" | b"finally" | b"for" | b"function" | b"if"
        | b"import" | b"in" | b"instanceof" | b"new" | b"null" | b"return" | b"super" | b"switch" | b"this"
        | b"throw" | b"true" | b"try" | b"typeof" | b"var" | b"void" | b"while" | b"with" => true,
        _ => false,
    };
    require(!reserved, id, "this name is reserved here")
}

/// Whether a member's key spells `name`, as a word or as a string, without brackets.
pub(super) fn has_key(tree: &Tree, member: NodeId, name: &str) -> bool {
    let key = tree.child(member, Field::Key);
    !tree.flag(member, Flag::Computed)
        && match tree.kind(key) {
            Kind::Identifier => tree.name(key) == name,
            Kind::StringLiteral => tree.text(key) == name,
            _ => false,
        }
}
