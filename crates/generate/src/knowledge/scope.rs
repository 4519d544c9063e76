//! What is visible and allowed at one place. It follows a walk down the tree, finished or not.

use espalier_ast::schema::groups::{CLASS, CLASS_FIELD, FUNCTION, LOOP, METHOD};
use espalier_ast::{Context, Field, Flag, Kind, KindSet, Name, NodeId, Tree};
use rustc_hash::FxHashMap;

use super::{Catalog, Origin, Type, Value, Want};
use crate::names;
use crate::observe::Observations;

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Name,
    pub value: Value,
    pub assignable: bool,
    /// Code that is compiled on its own, as by `Function`, sees it too.
    global: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub name: Name,
    pub of_loop: bool,
}

/// A private member of an enclosing class.
#[derive(Clone, Copy, Debug)]
pub struct Private {
    pub class: NodeId,
    pub member: NodeId,
}

/// The part of a scope that is put back when the walk leaves a node.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub context: Context,
    pub this: Value,
    /// An exception thrown here does not end the program.
    pub guarded: bool,
    pub has_arguments: bool,
    /// What the enclosing function should return.
    pub returns: Want,
    /// Statements around this place.
    pub nesting: usize,
    /// Expressions between this place and its statement.
    pub depth: usize,
    hidden_variables: usize,
    hidden_labels: usize,
    /// How many of the last labels stand directly before this place.
    adjacent_labels: usize,
    class: Option<NodeId>,
}

/// What [`Scope::leave`] goes back to.
pub struct Mark {
    frame: Frame,
    lengths: [usize; 3],
}

pub struct Scope<'a> {
    pub catalog: &'a Catalog,
    pub observations: &'a Observations,
    pub frame: Frame,
    pub privates: Vec<Private>,
    variables: Vec<Variable>,
    labels: Vec<Label>,
    /// The types that the generator chose for variables where the tree does not tell, as for parameters.
    assumed: FxHashMap<Name, Type>,
}

impl<'a> Scope<'a> {
    pub fn new(catalog: &'a Catalog, observations: &'a Observations) -> Self {
        let (privates, variables, labels) = (Vec::new(), Vec::with_capacity(64), Vec::new());
        Self { catalog, observations, frame: Frame::default(), privates, variables, labels, assumed: <_>::default() }
    }

    /// Oldest first.
    pub fn variables(&self) -> &[Variable] {
        &self.variables[self.frame.hidden_variables..]
    }

    pub fn variable(&self, name: Name) -> Option<Variable> {
        self.variables().iter().rev().find(|variable| variable.name == name).copied()
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels[self.frame.hidden_labels..]
    }

    /// The kinds that the language forbids here.
    pub fn forbidden_kinds(&self) -> KindSet {
        let context = self.frame.context;
        let unless = |allowed: bool, kind| if allowed { KindSet::EMPTY } else { KindSet::of(&[kind]) };
        unless(context.can_yield, Kind::YieldExpression)
            .union(unless(context.can_await, Kind::AwaitExpression))
            .union(unless(context.can_return, Kind::ReturnStatement))
            .union(unless(context.can_break || !self.labels().is_empty(), Kind::BreakStatement))
            .union(unless(context.can_continue, Kind::ContinueStatement))
            .union(unless(!context.strict, Kind::WithStatement))
            .union(unless(context.new_target || context.module, Kind::MetaProperty))
            .union(unless(context.super_property, Kind::Super))
    }

    /// The type that a variable was given or was seen to have.
    pub fn known_type(&self, name: Name) -> Option<Type> {
        self.assumed.get(&name).copied().or_else(|| self.observations.type_of(name, &self.catalog.types))
    }

    /// Takes a variable to be of a type from now on, whether it is declared yet or not.
    pub fn assume(&mut self, name: Name, of: Type) {
        self.assumed.insert(name, of);
        if let Some(variable) = self.variables.iter_mut().rev().find(|variable| variable.name == name) {
            variable.value = Value::of(of);
        }
    }

    /// Makes visible what a finished statement declares.
    pub fn declare(&mut self, tree: &Tree, statement: NodeId) {
        match tree.kind(statement) {
            Kind::VariableDeclaration => {
                for declarator in tree.list(statement, Field::Declarations) {
                    let value =
                        tree.optional(declarator, Field::Init).map_or(Value::ANY, |init| self.infer(tree, init));
                    let assignable = matches!(tree.choice(statement), "var" | "let");
                    self.bind(tree, tree.child(declarator, Field::Id), value, assignable);
                }
            }
            Kind::FunctionDeclaration | Kind::ClassDeclaration => {
                let value = Value { of: Type::FUNCTION, origin: Origin::Node(statement) };
                tree.optional(statement, Field::Id).into_iter().for_each(|id| self.bind(tree, id, value, false));
            }
            Kind::ExportNamedDeclaration | Kind::ExportDefaultDeclaration => {
                tree.optional(statement, Field::Declaration).into_iter().for_each(|inner| self.declare(tree, inner));
            }
            Kind::ImportDeclaration => self.bind(tree, statement, Value::ANY, false),
            _ => {}
        }
    }

    /// Steps into a field. A function is not visible in its own body, which keeps recursion rare.
    pub fn enter(&mut self, tree: &Tree, parent: NodeId, field: Field) -> Mark {
        let mark = self.mark();
        let kind = tree.kind(parent);
        self.frame.context = self.frame.context.enter(tree, parent, field);
        let adjacent_labels = std::mem::take(&mut self.frame.adjacent_labels);
        self.frame.depth += 1;
        match (kind, field) {
            (Kind::Program, _) => self.frame.depth = 0,
            (Kind::ExpressionStatement | Kind::VariableDeclarator, _) => self.frame.depth = 0,
            (Kind::BlockStatement | Kind::SwitchCase, _) => self.frame.nesting += 1,
            (Kind::TryStatement, Field::Block) => {
                self.frame.guarded |= tree.optional(parent, Field::Handler).is_some()
                    || tree.optional(parent, Field::Finalizer).is_none();
            }
            (Kind::CatchClause, Field::Body) => self.bind_field(tree, parent, Field::Param),
            (Kind::LabeledStatement, Field::Body) => {
                self.labels.push(Label { name: tree.name(tree.child(parent, Field::Label)), of_loop: false });
                self.frame.adjacent_labels = adjacent_labels + 1;
            }
            (Kind::ClassBody, _) => self.privates.extend(private_members(tree, parent, self.frame.class)),
            (Kind::StaticBlock, _) => {
                self.enter_function(tree, parent);
                self.frame.nesting += 1;
            }
            (_, Field::Value) if kind.is(CLASS_FIELD) => self.enter_function(tree, parent),
            (_, Field::Body) if kind.is(CLASS) => self.frame.class = Some(parent),
            (_, Field::Params) => self.enter_function(tree, parent),
            (_, Field::Body) if kind.is(FUNCTION) => {
                self.enter_function(tree, parent);
                self.frame.guarded |= tree.flag(parent, Flag::Async);
                self.bind_field(tree, parent, Field::Params);
            }
            _ if kind.is(LOOP) => self.enter_loop(tree, parent, field, adjacent_labels),
            _ => {}
        }
        mark
    }

    /// Makes this the top of the source for an `eval` at `outer`. Only a direct one sees local variables.
    pub fn restart(&mut self, outer: Frame, is_direct: bool) {
        self.frame.hidden_labels = self.labels.len();
        self.frame.context = Context::default();
        self.frame.nesting += 1;
        if is_direct {
            self.frame.context.strict = outer.context.strict;
            self.frame.context.new_target = outer.context.new_target;
            self.frame.context.super_property = outer.context.super_property;
        } else {
            let visible = self.frame.hidden_variables..self.variables.len();
            (self.frame.hidden_variables, self.frame.this) = (visible.end, Value::ANY);
            let globals = self.variables[visible.clone()].iter().take_while(|variable| variable.global).count();
            self.variables.extend_from_within(visible.start..visible.start + globals);
            self.frame.has_arguments = false;
        }
    }

    pub fn leave(&mut self, mark: Mark) {
        let [variables, labels, privates] = mark.lengths;
        self.frame = mark.frame;
        self.variables.truncate(variables);
        self.labels.truncate(labels);
        self.privates.truncate(privates);
    }

    pub fn mark(&self) -> Mark {
        Mark { frame: self.frame, lengths: [self.variables.len(), self.labels.len(), self.privates.len()] }
    }

    fn enter_function(&mut self, tree: &Tree, function: NodeId) {
        let kind = tree.kind(function);
        (self.frame.hidden_labels, self.frame.returns) = (self.labels.len(), Want::Any);
        if kind == Kind::ArrowFunctionExpression {
            return;
        }
        self.frame.has_arguments = kind.is(FUNCTION);
        self.frame.this = match self.frame.class {
            _ if kind == Kind::ObjectMethod => Value::of(Type::OBJECT),
            _ if kind.is(FUNCTION.minus(METHOD)) => Value::ANY,
            Some(class) if kind == Kind::StaticBlock || tree.flag(function, Flag::Static) => {
                Value { of: Type::FUNCTION, origin: Origin::Node(class) }
            }
            Some(class) => self.instance(tree, class),
            None => Value::ANY,
        };
    }

    fn enter_loop(&mut self, tree: &Tree, node: NodeId, field: Field, adjacent_labels: usize) {
        self.labels.iter_mut().rev().take(adjacent_labels).for_each(|label| label.of_loop = true);
        match (tree.kind(node), field) {
            (Kind::ForStatement, Field::Test | Field::Update | Field::Body) => {
                tree.optional(node, Field::Init).into_iter().for_each(|init| self.declare(tree, init));
            }
            (kind @ (Kind::ForInStatement | Kind::ForOfStatement), Field::Body) => {
                let left = tree.child(node, Field::Left);
                if tree.kind(left) == Kind::VariableDeclaration {
                    let walked = self.infer(tree, tree.child(node, Field::Right)).of;
                    let yields = self.catalog.types.info(walked).yields.unwrap_or(Type::ANY);
                    let of = if kind == Kind::ForInStatement { Type::STRING } else { yields };
                    self.bind(tree, tree.child(tree.child(left, Field::Declarations), Field::Id), Value::of(of), false);
                }
            }
            _ => {}
        }
    }

    fn bind_field(&mut self, tree: &Tree, parent: NodeId, field: Field) {
        tree.list(parent, field).for_each(|pattern| self.bind(tree, pattern, Value::ANY, true));
    }

    fn bind(&mut self, tree: &Tree, pattern: NodeId, whole: Value, assignable: bool) {
        tree.bound_names(pattern, &mut |id| {
            let name = tree.name(id);
            let mut value = if id == pattern { whole } else { Value::ANY };
            if let Some(known) = self.known_type(name).filter(|known| *known != value.of) {
                value = Value::of(known);
            }
            let is_counter = value.of == Type::NUMBER && names::is_counter(name);
            if is_counter {
                value.origin = Origin::Counter;
            }
            let global = self.frame.nesting == 0 && self.frame.depth == 0;
            self.variables.push(Variable { name, value, assignable: assignable && !is_counter, global });
        });
    }
}

fn private_members(tree: &Tree, body: NodeId, class: Option<NodeId>) -> impl Iterator<Item = Private> {
    let members = tree.list(body, Field::Body);
    let private =
        members.filter(|member| matches!(tree.kind(*member), Kind::ClassPrivateMethod | Kind::ClassPrivateProperty));
    private.filter_map(move |member| Some(Private { class: class?, member }))
}
