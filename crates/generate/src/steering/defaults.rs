//! The default weights. Each is positive, so everything can be generated unless a user says otherwise.

use espalier_ast::Kind::{self, *};
use espalier_ast::schema::groups::{FUNCTION, LITERAL, LOOP};
use espalier_ast::{Field, Flag};

use crate::config::Count;

/// How common a kind is, among those that fit a place.
pub fn weight(kind: Kind) -> f32 {
    match kind {
        Identifier | VariableDeclaration => 24.0,
        ExpressionStatement | CallExpression => 16.0,
        TryStatement => 9.0,
        NumericLiteral | StringLiteral | ObjectProperty | ClassMethod => 8.0,
        MemberExpression | YieldExpression | AwaitExpression | ReturnStatement | AssignmentPattern => 5.0,
        NewExpression | ObjectMethod | BreakStatement | ContinueStatement => 4.0,
        ArrayExpression | ObjectExpression | BinaryExpression | FunctionDeclaration | ArrowFunctionExpression => 3.0,
        AssignmentExpression | ClassProperty | ClassPrivateProperty | ClassPrivateMethod | PrivateName => 2.5,
        ThisExpression | UnaryExpression | FunctionExpression | IfStatement | ClassDeclaration | BlockStatement => 1.5,
        ForStatement | ForOfStatement | BooleanLiteral | BigIntLiteral | RegExpLiteral => 1.2,
        LogicalExpression | ConditionalExpression | TemplateLiteral | UpdateExpression | NullLiteral => 0.8,
        ForInStatement | SwitchStatement | LabeledStatement | SpreadElement | OptionalMemberExpression => 0.5,
        WhileStatement | DoWhileStatement | WithStatement | ClassExpression | OptionalCallExpression => 0.35,
        SequenceExpression | TaggedTemplateExpression | MetaProperty | ThrowStatement => 0.25,
        EmptyStatement | DebuggerStatement => 0.05,
        _ => 1.0,
    }
}

/// A factor on [`weight`] in one field.
pub fn bias(parent: Kind, field: Field, kind: Kind) -> f32 {
    match (parent, field, kind) {
        (ExpressionStatement, _, AssignmentExpression | UpdateExpression | YieldExpression | AwaitExpression) => 3.0,
        (ExpressionStatement, _, CallExpression | NewExpression) => 1.5,
        (ExpressionStatement, _, Identifier) => 0.01,
        (ExpressionStatement, ..) if kind.is(LITERAL) => 0.02,
        (ExpressionStatement, ..) => 0.5,
        (VariableDeclarator, Field::Init, Identifier) => 0.03,
        (VariableDeclarator, Field::Init, NumericLiteral | StringLiteral) => 0.25,
        (VariableDeclarator, Field::Init, NewExpression) => 2.0,
        (CallExpression | OptionalCallExpression, Field::Callee, MemberExpression) => 16.0,
        (OptionalCallExpression, Field::Callee, OptionalMemberExpression) => 80.0,
        (CallExpression, Field::Callee, Super) => 0.1,
        (CallExpression | NewExpression | OptionalCallExpression, Field::Callee, _) if kind != Identifier => 0.3,
        (AssignmentExpression | ForInStatement | ForOfStatement, Field::Left, CallExpression)
        | (UpdateExpression, _, CallExpression) => 0.002,
        (AssignmentExpression | UpdateExpression, Field::Left | Field::Argument, MemberExpression) => 5.0,
        (ForStatement, Field::Init, VariableDeclaration)
        | (ForInStatement | ForOfStatement, _, VariableDeclaration) => 40.0,
        (ForStatement, Field::Update, UpdateExpression) => 1500.0,
        (_, Field::Test, BinaryExpression) if parent.is(LOOP) => 600.0,
        (IfStatement | ConditionalExpression, Field::Test, BinaryExpression | UnaryExpression) => 4.0,
        (LabeledStatement, Field::Body, _) if kind.is(LOOP) => 40.0,
        (ArrowFunctionExpression, Field::Body, BlockStatement) => 40.0,
        (Program | BlockStatement | StaticBlock | SwitchCase, _, BlockStatement) => 0.3,
        (_, _, BlockStatement) => 150.0,
        _ => 1.0,
    }
}

/// The probability that an optional field is absent, a list empty, or an array's element a hole.
pub fn absence(parent: Kind, field: Field) -> f32 {
    match (parent, field) {
        (Program, Field::Interpreter) => 0.995,
        (_, Field::Directives | Field::Attributes) => 0.92,
        (TryStatement, Field::Finalizer) => 0.92,
        (TryStatement, Field::Handler) | (ForStatement, _) | (VariableDeclarator, _) | (_, Field::Elements) => 0.03,
        (FunctionDeclaration | ClassDeclaration, Field::Id) => 0.2,
        (FunctionExpression | ClassExpression, Field::Id) => 0.7,
        (SwitchCase, Field::Test) | (ReturnStatement | YieldExpression, _) | (_, Field::Value) => 0.15,
        _ if parent.field(field).is_some_and(|spec| spec.is_list()) => 0.0,
        _ => 0.5,
    }
}

/// A list's length.
pub fn count(parent: Kind, field: Field) -> Count {
    let (min, max) = match (parent, field) {
        (Program, Field::Body) => (4, 14),
        (_, Field::Directives | Field::Attributes) => (1, 1),
        (VariableDeclaration, _) => (1, 2),
        (BlockStatement | StaticBlock, _) => (1, 3),
        (SequenceExpression, _) => (2, 3),
        (ArrayExpression | ClassBody, _) => (0, 6),
        (ObjectExpression | SwitchStatement, _) => (0, 4),
        (SwitchCase, _) => (0, 2),
        _ => (0, 3),
    };
    Count { min, max }
}

/// The probability that a flag is true.
pub fn flag(kind: Kind, flag: Flag) -> f32 {
    match flag {
        Flag::Async | Flag::Generator if kind.is(FUNCTION) => 0.17,
        Flag::Computed if kind == MemberExpression => 0.04,
        Flag::Computed | Flag::Shorthand => 0.15,
        Flag::Static | Flag::Delegate | Flag::Await => 0.3,
        Flag::Optional => 0.8,
        _ => 0.5,
    }
}

/// The weight of an operator, or of a `kind`. Only scripts are generated unless modules are asked for.
pub fn choice(kind: Kind, value: &str) -> f32 {
    match (kind, value) {
        (Program, "module") => 0.0,
        (AssignmentExpression, "=") => 20.0,
        (VariableDeclaration, "const" | "let") | (_, "method") => 5.0,
        (VariableDeclaration, "var") | (BinaryExpression, "+") => 3.0,
        (VariableDeclaration, _) => 0.5,
        _ => 1.0,
    }
}
