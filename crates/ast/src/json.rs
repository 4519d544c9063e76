//! A [`Tree`] as the JSON of Babel's `Program` node.

use crate::schema::Leaf;
use crate::schema::groups::FUNCTION;
use crate::{Field, Flag, Kind, NodeId, Tree, string};

/// The tree as `@babel/parser` 7 gives it, without positions, comments and `extra`.
///
/// A lone surrogate stays a `\u` escape, which some readers of JSON refuse: pass the text on as it is.
pub fn to_json(tree: &Tree) -> String {
    let mut writer = Writer { tree, out: String::new() };
    writer.node(Tree::ROOT, false);
    writer.out
}

struct Writer<'a> {
    tree: &'a Tree,
    out: String,
}

impl Writer<'_> {
    /// `is_last` says whether the node ends its list.
    fn node(&mut self, id: NodeId, is_last: bool) {
        let tree = self.tree;
        let kind = tree.kind(id);
        let spec = kind.spec();
        self.out.extend(["{\"type\":\"", kind.name(), "\""]);
        if let Some(choice) = spec.choice {
            self.text(choice.name, tree.choice(id));
        }
        for &flag in spec.flags {
            self.flag(flag.name(), if flag == Flag::Shorthand { tree.is_shorthand(id) } else { tree.flag(id, flag) });
        }
        self.redundant_properties(id, is_last);
        if let Some(leaf) = spec.leaf {
            self.leaf(id, leaf);
        }
        for field in spec.fields.iter().filter(|field| !is_left_out(tree, id, field.field)) {
            self.key(field.field.name());
            self.out.push_str(if field.is_list() { "[" } else { "" });
            self.entries(tree.entries(id, field.field));
            self.out.push_str(if field.is_list() { "]" } else { "" });
        }
        self.out.push('}');
    }

    fn entries(&mut self, entries: &[Option<NodeId>]) {
        for (index, entry) in entries.iter().enumerate() {
            self.out.push_str(if index > 0 { "," } else { "" });
            match entry {
                Some(child) => self.node(*child, index + 1 == entries.len()),
                None => self.out.push_str("null"),
            }
        }
    }

    fn leaf(&mut self, id: NodeId, leaf: Leaf) {
        let tree = self.tree;
        match leaf {
            Leaf::Name => self.text("name", &tree.name(id)),
            // `JSON.stringify` writes an infinite number as `null`.
            Leaf::Number if tree.number(id).is_infinite() => self.raw("value", "null"),
            Leaf::Number => self.raw("value", ryu_js::Buffer::new().format_finite(tree.number(id))),
            Leaf::String => self.escaped("value", tree.text(id)),
            Leaf::Source => self.text("value", tree.text(id)),
            Leaf::RegExp => {
                self.text("pattern", tree.text(id));
                self.text("flags", tree.texts(id).1.unwrap_or(""));
            }
            Leaf::Template => {
                let (raw, cooked) = tree.texts(id);
                self.out.extend([",\"value\":{\"raw\":\"", &string::escape(raw), "\""]);
                match cooked {
                    Some(cooked) => self.escaped("cooked", cooked),
                    None => self.raw("cooked", "null"),
                }
                self.out.push('}');
            }
        }
    }

    /// What Babel writes although it follows from the rest, and the schema therefore leaves out.
    fn redundant_properties(&mut self, id: NodeId, is_last: bool) {
        let tree = self.tree;
        let kind = tree.kind(id);
        if kind.is(FUNCTION) && kind.slot(Field::Id).is_none() {
            self.raw("id", "null");
        }
        match kind {
            Kind::ArrowFunctionExpression => self.flag("generator", false),
            Kind::ObjectProperty | Kind::ObjectMethod => self.flag("method", tree.choice(id) == "method"),
            Kind::UnaryExpression => self.flag("prefix", true),
            Kind::TemplateElement => self.flag("tail", is_last),
            // Babel reads `async`, `get` or `set` as a key first, and this stays behind.
            Kind::ClassPrivateMethod if tree.flag(id, Flag::Async) || tree.choice(id) != "method" => {
                self.flag("computed", false);
            }
            _ => {}
        }
    }

    fn key(&mut self, key: &str) {
        self.out.extend([",\"", key, "\":"]);
    }

    fn raw(&mut self, key: &str, json: &str) {
        self.key(key);
        self.out.push_str(json);
    }

    fn flag(&mut self, key: &str, value: bool) {
        self.raw(key, if value { "true" } else { "false" });
    }

    fn text(&mut self, key: &str, text: &str) {
        self.escaped(key, &string::escape(text));
    }

    fn escaped(&mut self, key: &str, escaped: &str) {
        self.key(key);
        self.out.extend(["\"", escaped, "\""]);
    }
}

/// Babel gives `export * as name` no `declaration`, not even a null one.
fn is_left_out(tree: &Tree, id: NodeId, field: Field) -> bool {
    (tree.kind(id), field) == (Kind::ExportNamedDeclaration, Field::Declaration)
        && tree.list(id, Field::Specifiers).any(|specifier| tree.kind(specifier) == Kind::ExportNamespaceSpecifier)
}
