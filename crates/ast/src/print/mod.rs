//! A [`Tree`] to source text: one statement a line, indented by two spaces.

mod expressions;
mod functions;
mod modules;
mod precedence;
mod statements;

use std::ops::Range;

use self::precedence::Precedence;
use crate::schema::groups::{CLASS_MEMBER, IMPORT_OR_EXPORT, STATEMENT};
use crate::{Field, Kind, NodeId, Tree};

/// Indentation stops growing here, which keeps the output linear in the size of the tree.
const DEEPEST_INDENT: &str = "                                                                ";

/// The program's source.
pub fn print(tree: &Tree) -> String {
    print_node(tree, Tree::ROOT)
}

/// Appends the program's source to `out`.
pub fn print_into(tree: &Tree, out: &mut String) {
    Printer::new(tree, out).node(Tree::ROOT);
}

/// The program's source, and by [`NodeId::index`] the bytes of each node in it. A node that is written as a part of its
/// parent, such as a shorthand property's key, has none.
pub fn print_with_spans(tree: &Tree) -> (String, Vec<Option<Range<usize>>>) {
    let mut out = String::new();
    let mut printer = Printer { spans: vec![None; tree.capacity()], ..Printer::new(tree, &mut out) };
    printer.node(Tree::ROOT);
    let spans = printer.spans;
    (out, spans)
}

/// The source of one subtree of any kind. Only a whole program ends in a line break.
pub fn print_node(tree: &Tree, id: NodeId) -> String {
    let mut out = String::new();
    Printer::new(tree, &mut out).node(id);
    out
}

/// A place where some first tokens would be read as something else.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Statement,
    ArrowBody,
    DefaultExport,
    ForHead,
}

struct Printer<'a> {
    tree: &'a Tree,
    out: &'a mut String,
    indent: usize,
    /// The latest such place, and the length of the output there.
    start: Option<(Start, usize)>,
    /// A bare `in` would turn this `for` into a `for`-`in`.
    in_for_head: bool,
    /// Empty unless they are wanted.
    spans: Vec<Option<Range<usize>>>,
}

impl<'a> Printer<'a> {
    fn new(tree: &'a Tree, out: &'a mut String) -> Self {
        Self { tree, out, indent: 0, start: None, in_for_head: false, spans: Vec::new() }
    }

    fn node(&mut self, id: NodeId) {
        let start = self.out.len();
        match self.tree.kind(id) {
            Kind::Program => self.program(id),
            Kind::InterpreterDirective => self.write_all(["#!", self.tree.text(id)]),
            Kind::Directive => self.field_between("", id, Field::Value, ";"),
            Kind::DirectiveLiteral => self.directive_literal(self.tree.text(id)),
            Kind::SwitchCase => self.switch_case(id),
            Kind::CatchClause => self.catch_clause(id),
            Kind::VariableDeclarator => self.declarator(id),
            Kind::ClassBody => self.block(id, &[Field::Body]),
            Kind::ImportSpecifier
            | Kind::ImportDefaultSpecifier
            | Kind::ImportNamespaceSpecifier
            | Kind::ExportSpecifier
            | Kind::ExportNamespaceSpecifier
            | Kind::ImportAttribute => self.specifier(id),
            kind if kind.is(STATEMENT) => self.statement(id),
            kind if kind.is(CLASS_MEMBER) => self.class_member(id),
            kind if kind.is(IMPORT_OR_EXPORT) => self.import_or_export(id),
            _ => self.expression(id, Precedence::Sequence),
        }
        self.note_span(id, start);
    }

    /// The innermost call wins, which leaves out a node's parentheses.
    #[inline]
    fn note_span(&mut self, id: NodeId, start: usize) {
        if let Some(span @ None) = self.spans.get_mut(id.index()) {
            *span = Some(start..self.out.len());
        }
    }

    fn program(&mut self, id: NodeId) {
        for (_, child) in self.tree.children(id) {
            self.node(child);
            self.write("\n");
        }
    }

    /// A directive keeps its spelling, which decides the quotes around it.
    fn directive_literal(&mut self, raw: &str) {
        let is_unescaped = |at: usize| raw[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 0;
        let quote = if raw.match_indices('"').any(|(at, _)| is_unescaped(at)) { "'" } else { "\"" };
        self.write_all([quote, raw, quote]);
    }

    #[inline]
    fn write(&mut self, text: &str) {
        self.out.push_str(text);
    }

    #[inline]
    fn write_all<const N: usize>(&mut self, texts: [&str; N]) {
        for text in texts {
            self.write(text);
        }
    }

    #[inline]
    fn write_if(&mut self, condition: bool, text: &str) {
        if condition {
            self.write(text);
        }
    }

    fn new_line(&mut self) {
        self.write_all(["\n", &DEEPEST_INDENT[..DEEPEST_INDENT.len().min(2 * self.indent)]]);
    }

    /// Prints each node one level further in, on a line of its own, with `separator` between them.
    fn lines(&mut self, nodes: impl IntoIterator<Item = NodeId>, separator: &str) {
        self.indent += 1;
        for (index, id) in nodes.into_iter().enumerate() {
            self.write_if(index > 0, separator);
            self.new_line();
            self.node(id);
        }
        self.indent -= 1;
    }

    /// Prints these lists of a node between braces, one entry a line.
    fn block(&mut self, id: NodeId, fields: &[Field]) {
        let tree = self.tree;
        self.braces(fields.iter().flat_map(|field| tree.list(id, *field)), "");
    }

    fn braces(&mut self, nodes: impl IntoIterator<Item = NodeId>, separator: &str) {
        self.write("{");
        let start = self.out.len();
        self.lines(nodes, separator);
        if self.out.len() > start {
            self.new_line();
        }
        self.write("}");
    }

    /// Prints a field and the text around it, or nothing if the field is empty. A comma expression stays bare.
    #[inline]
    fn field_between(&mut self, before: &str, id: NodeId, field: Field, after: &str) {
        if let Some(child) = self.tree.optional(id, field) {
            self.write(before);
            self.node(child);
            self.write(after);
        }
    }

    fn mark(&mut self, start: Start) {
        self.start = Some((start, self.out.len()));
    }

    /// The place that begins right here, if any does.
    fn at_start(&self) -> Option<Start> {
        self.start.filter(|(_, offset)| *offset == self.out.len()).map(|(start, _)| start)
    }
}
