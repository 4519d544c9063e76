//! Families of node kinds, under Babel's names for them.

use super::Kind::*;
use super::KindSet;

pub const LITERAL: KindSet = KindSet::of(&[
    StringLiteral,
    NumericLiteral,
    BigIntLiteral,
    BooleanLiteral,
    NullLiteral,
    RegExpLiteral,
    TemplateLiteral,
]);

pub const EXPRESSION: KindSet = LITERAL.with(&[
    Identifier,
    ThisExpression,
    MetaProperty,
    ArrayExpression,
    ObjectExpression,
    FunctionExpression,
    ArrowFunctionExpression,
    ClassExpression,
    UnaryExpression,
    UpdateExpression,
    BinaryExpression,
    LogicalExpression,
    AssignmentExpression,
    ConditionalExpression,
    SequenceExpression,
    MemberExpression,
    OptionalMemberExpression,
    CallExpression,
    OptionalCallExpression,
    NewExpression,
    TaggedTemplateExpression,
    YieldExpression,
    AwaitExpression,
]);

pub const FOR: KindSet = KindSet::of(&[ForStatement, ForInStatement, ForOfStatement]);
pub const LOOP: KindSet = FOR.with(&[WhileStatement, DoWhileStatement]);
pub const DECLARATION: KindSet = KindSet::of(&[VariableDeclaration, FunctionDeclaration, ClassDeclaration]);

pub const STATEMENT: KindSet = LOOP.union(DECLARATION).with(&[
    ExpressionStatement,
    BlockStatement,
    EmptyStatement,
    DebuggerStatement,
    WithStatement,
    ReturnStatement,
    LabeledStatement,
    BreakStatement,
    ContinueStatement,
    IfStatement,
    SwitchStatement,
    ThrowStatement,
    TryStatement,
]);

pub const IMPORT_OR_EXPORT: KindSet =
    KindSet::of(&[ImportDeclaration, ExportNamedDeclaration, ExportDefaultDeclaration, ExportAllDeclaration]);

pub const METHOD: KindSet = KindSet::of(&[ObjectMethod, ClassMethod, ClassPrivateMethod]);
pub const FUNCTION: KindSet = METHOD.with(&[FunctionDeclaration, FunctionExpression, ArrowFunctionExpression]);
pub const CLASS: KindSet = KindSet::of(&[ClassDeclaration, ClassExpression]);
pub const CLASS_FIELD: KindSet = KindSet::of(&[ClassProperty, ClassPrivateProperty]);
pub const CLASS_MEMBER: KindSet = CLASS_FIELD.with(&[ClassMethod, ClassPrivateMethod, StaticBlock]);
pub const MEMBER: KindSet = KindSet::of(&[MemberExpression, OptionalMemberExpression]);
pub const CALL: KindSet = KindSet::of(&[CallExpression, OptionalCallExpression]);
pub const PATTERN: KindSet = KindSet::of(&[ObjectPattern, ArrayPattern, AssignmentPattern, RestElement]);

/// The groups that selectors and configurations may name in a kind's stead.
pub const NAMED: &[(&str, KindSet)] = &[
    ("Expression", EXPRESSION),
    ("Literal", LITERAL),
    ("Member", MEMBER),
    ("Call", CALL),
    ("Statement", STATEMENT.union(IMPORT_OR_EXPORT)),
    ("Declaration", DECLARATION.union(IMPORT_OR_EXPORT)),
    ("ImportOrExportDeclaration", IMPORT_OR_EXPORT),
    ("Loop", LOOP),
    ("For", FOR),
    ("Function", FUNCTION),
    ("Method", METHOD),
    ("Class", CLASS),
    ("ClassMember", CLASS_MEMBER),
    ("ClassField", CLASS_FIELD),
    ("Pattern", PATTERN),
];

/// The name of each kind and of each group, with the kinds that it stands for.
pub fn names() -> impl Iterator<Item = (&'static str, KindSet)> + Clone {
    super::Kind::ALL.iter().map(|&kind| (kind.name(), KindSet::of(&[kind]))).chain(NAMED.iter().copied())
}
