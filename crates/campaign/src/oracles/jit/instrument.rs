//! Turns a program into a function that shows its values to the harness.
//!
//! A value that is looked at must really be computed and allocated, which forbids the very optimisations that are under
//! test. So inside a function, only what it returns or catches is looked at.

use espalier_ast::schema::groups::FUNCTION;
use espalier_ast::{Field, Flag, Kind, Name, NodeId, Place, Tree, print, print_node, string};
use espalier_engine::JitProfile;

const HARNESS: &str = include_str!("harness.js");
const FRAME_KEYS: [&str; 2] = ["arguments", "caller"];
const SITE_LETTERS: usize = 48;

/// A script that stands alone. `printer` is a JavaScript function that writes a line.
pub fn script(original: &Tree, profile: &JitProfile, printer: &str) -> String {
    let mut instrumented = Instrumented { original, tree: original.clone() };
    instrumented.visit(Tree::ROOT, false);
    let mut tree = instrumented.tree;
    tree.replace(Place::new(Tree::ROOT, Field::Interpreter), None);
    let prologue = if original.has_use_strict(Tree::ROOT) { "\"use strict\"; " } else { "" };

    let tiers = profile.tiers.iter().map(|tier| {
        let (name, enter, confirm) = (&tier.name, &tier.enter, &tier.confirm);
        format!("    {{ name: {name:?}, enter(f) {{ {enter} }}, confirm: (f) => {confirm} }},\n")
    });
    let (prepare, exclude, tiers) = (&profile.prepare, &profile.exclude, tiers.collect::<String>());
    format!(
        "{HARNESS}({{\n  print: {printer},\n  prepare(f) {{ {prepare} }},\n  exclude(f) {{ {exclude} }},\n  \
         tiers: [\n{tiers}  ],\n}}, {}, (__see, __caught, print, console) => function (__probe) {{ {prologue}if (__probe) return;\n{}}});\n",
        aliases_floats(original),
        print(&tree),
    )
}

/// Whether it names both a float and a way to bytes, in code or in a string.
fn aliases_floats(tree: &Tree) -> bool {
    let source = print(tree);
    source.contains("Float") && ["uffer", "DataView"].iter().any(|way| source.contains(way))
}

struct Instrumented<'a> {
    original: &'a Tree,
    tree: Tree,
}

impl Instrumented<'_> {
    fn visit(&mut self, node: NodeId, in_function: bool) {
        let original = self.original;
        let kind = original.kind(node);
        original.children(node).for_each(|(_, child)| self.visit(child, in_function || kind.is(FUNCTION)));
        match kind {
            Kind::ExpressionStatement if !in_function => self.see_child(node, Field::Expression),
            Kind::ReturnStatement => self.see_child(node, Field::Argument),
            Kind::CatchClause => self.see_caught(node),
            Kind::Program | Kind::BlockStatement if !in_function => self.see_declarations(node),
            _ => {}
        }
        self.hide_frames(node);
    }

    /// `f.arguments` and `f.caller` show an optimised frame as it is, so they become ordinary properties.
    fn hide_frames(&mut self, node: NodeId) {
        let tree = self.original;
        for (place, child) in tree.children(node) {
            let is_word = matches!(place.field, Field::Property | Field::Key) && !tree.flag(node, Flag::Computed);
            let hidden = match tree.kind(child) {
                Kind::Identifier if is_word && FRAME_KEYS.contains(&tree.name(child).as_str()) => {
                    self.identifier("frame")
                }
                Kind::StringLiteral if FRAME_KEYS.contains(&tree.text(child)) => {
                    self.tree.add_text(Kind::StringLiteral, "frame", None)
                }
                _ => continue,
            };
            self.tree.replace(place, hidden);
        }
    }

    /// What a native returns depends on whether it could do its work.
    fn see_child(&mut self, parent: NodeId, field: Field) {
        let tree = self.original;
        let Some(value) = tree.optional(parent, field) else { return };
        if tree.kind(value) != Kind::CallExpression
            || tree.kind(tree.child(value, Field::Callee)) != Kind::V8IntrinsicIdentifier
        {
            let seen = self.call("__see", &print_node(tree, value), value);
            self.tree.set(parent, field, seen);
        }
    }

    fn see_caught(&mut self, clause: NodeId) {
        let error = self.tree.optional(clause, Field::Param).unwrap_or_else(|| self.identifier("__error"));
        self.tree.set(clause, Field::Param, error);
        if self.tree.kind(error) == Kind::Identifier {
            let report = self.statement("__caught", "catch", error);
            self.tree.splice(Place::new(self.tree.child(clause, Field::Body), Field::Body), 0, [report]);
        }
    }

    /// Each variable is seen after its declaration, and those of the program again at its end.
    fn see_declarations(&mut self, block: NodeId) {
        let (original, mut list, mut reports) = (self.original, Vec::new(), Vec::new());
        for statement in original.list(block, Field::Body) {
            list.push(statement);
            original.bound_names(statement, &mut |id| {
                let report = self.statement("__see", &original.name(id), id);
                list.push(report);
                reports.push(report);
            });
        }
        list.extend(reports.into_iter().filter(|_| block == Tree::ROOT));
        self.tree.set_list(block, Field::Body, list);
    }

    fn statement(&mut self, callee: &str, site: &str, value: NodeId) -> NodeId {
        let (statement, call) = (self.tree.add(Kind::ExpressionStatement), self.call(callee, site, value));
        self.tree.set(statement, Field::Expression, call);
        statement
    }

    /// The site is the start of the source that gave the value.
    fn call(&mut self, callee: &str, site: &str, value: NodeId) -> NodeId {
        let site: String =
            site.split_whitespace().flat_map(|word| word.chars().chain([' '])).take(SITE_LETTERS).collect();
        let site = self.tree.add_text(Kind::StringLiteral, &string::escape(site.trim_end()), None);
        let (call, callee) = (self.tree.add(Kind::CallExpression), self.identifier(callee));
        self.tree.set(call, Field::Callee, callee);
        self.tree.set_list(call, Field::Arguments, [site, value]);
        call
    }

    fn identifier(&mut self, name: &str) -> NodeId {
        self.tree.add_name(Kind::Identifier, Name::from(name))
    }
}
