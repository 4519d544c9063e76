//! The table of node kinds. To add a kind, add its row here and name it in the fields that accept it.

use self::Kind::*;
use super::groups::{CLASS_MEMBER, DECLARATION, EXPRESSION, IMPORT_OR_EXPORT, STATEMENT};
use super::{Arity, ChoiceSpec, Field, FieldSpec, Flag, KindSet, Leaf, NodeSpec};

const ONE: Arity = Arity::One;
const OPTIONAL: Arity = Arity::Optional;
const LIST: Arity = Arity::List { min: 0 };
const SOME: Arity = Arity::List { min: 1 };
const SEVERAL: Arity = Arity::List { min: 2 };
const SPARSE: Arity = Arity::Sparse;

const fn only(kind: Kind) -> KindSet {
    KindSet::of(&[kind])
}

const NAME: KindSet = only(Identifier);
const BLOCK: KindSet = only(BlockStatement);
const STRING: KindSet = only(StringLiteral);
const NAME_OR_STRING: KindSet = NAME.union(STRING);
const ATTRIBUTE: KindSet = only(ImportAttribute);
const ARGUMENT: KindSet = EXPRESSION.with(&[SpreadElement]);
const CLAUSE: KindSet = STATEMENT.without(&[ClassDeclaration]);
const LOOP_BODY: KindSet = CLAUSE.without(&[FunctionDeclaration]);
const BINDING: KindSet = KindSet::of(&[Identifier, ObjectPattern, ArrayPattern]);
const PARAMETER: KindSet = BINDING.with(&[AssignmentPattern, RestElement]);
const TARGET: KindSet = BINDING.with(&[MemberExpression]);
/// Annex B lets sloppy code assign to a call, which throws when it runs.
const WHOLE_TARGET: KindSet = TARGET.with(&[CallExpression]);
const LOOP_TARGET: KindSet = WHOLE_TARGET.with(&[VariableDeclaration]);

const METHOD_KINDS: &[&str] = &["method", "get", "set"];
const UNARY: &[&str] = &["-", "+", "!", "~", "typeof", "void", "delete"];
const BINARY: &[&str] = &[
    "+",
    "-",
    "*",
    "/",
    "%",
    "**",
    "<<",
    ">>",
    ">>>",
    "&",
    "|",
    "^",
    "==",
    "!=",
    "===",
    "!==",
    "<",
    "<=",
    ">",
    ">=",
    "in",
    "instanceof",
];
const ASSIGNMENT: &[&str] =
    &["=", "+=", "-=", "*=", "/=", "%=", "**=", "<<=", ">>=", ">>>=", "&=", "|=", "^=", "&&=", "||=", "??="];

macro_rules! optional {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

/// A row is `Kind { field: arity of kinds, .. } [flags] (choice = values) <leaf>;`.
macro_rules! nodes {
    ($($kind:ident
        $({ $($field:ident: $arity:ident of $accepts:expr),+ $(,)? })?
        $([$($flag:ident),+])?
        $(($choice:literal = $values:expr))?
        $(<$leaf:ident>)?;
    )+) => {
        crate::named_enum! {
            /// What a node is: Babel's `type`.
            pub enum Kind { $($kind = stringify!($kind)),+ }
        }

        pub(super) static SPECS: [NodeSpec; Kind::COUNT] = [$(NodeSpec {
            fields: &[$($(FieldSpec { field: Field::$field, arity: $arity, accepts: $accepts }),+)?],
            flags: &[$($(Flag::$flag),+)?],
            choice: optional!($(ChoiceSpec { name: $choice, values: $values })?),
            leaf: optional!($(Leaf::$leaf)?),
        }),+];
    };
}

nodes! {
    Program {
        Interpreter: OPTIONAL of only(InterpreterDirective),
        Directives: LIST of only(Directive),
        Body: LIST of STATEMENT.union(IMPORT_OR_EXPORT),
    } ("sourceType" = &["script", "module"]);
    InterpreterDirective <Source>;
    Directive { Value: ONE of only(DirectiveLiteral) };
    DirectiveLiteral <Source>;

    Identifier <Name>;
    V8IntrinsicIdentifier <Name>;
    PrivateName { Id: ONE of NAME };
    StringLiteral <String>;
    NumericLiteral <Number>;
    BigIntLiteral <Source>;
    BooleanLiteral [Value];
    NullLiteral;
    RegExpLiteral <RegExp>;
    TemplateLiteral { Quasis: SOME of only(TemplateElement), Expressions: LIST of EXPRESSION };
    TemplateElement <Template>;

    ExpressionStatement { Expression: ONE of EXPRESSION };
    BlockStatement { Directives: LIST of only(Directive), Body: LIST of STATEMENT };
    EmptyStatement;
    DebuggerStatement;
    WithStatement { Object: ONE of EXPRESSION, Body: ONE of LOOP_BODY };
    ReturnStatement { Argument: OPTIONAL of EXPRESSION };
    LabeledStatement { Label: ONE of NAME, Body: ONE of CLAUSE };
    BreakStatement { Label: OPTIONAL of NAME };
    ContinueStatement { Label: OPTIONAL of NAME };
    IfStatement { Test: ONE of EXPRESSION, Consequent: ONE of CLAUSE, Alternate: OPTIONAL of CLAUSE };
    SwitchStatement { Discriminant: ONE of EXPRESSION, Cases: LIST of only(SwitchCase) };
    SwitchCase { Test: OPTIONAL of EXPRESSION, Consequent: LIST of STATEMENT };
    ThrowStatement { Argument: ONE of EXPRESSION };
    TryStatement { Block: ONE of BLOCK, Handler: OPTIONAL of only(CatchClause), Finalizer: OPTIONAL of BLOCK };
    CatchClause { Param: OPTIONAL of BINDING, Body: ONE of BLOCK };
    WhileStatement { Test: ONE of EXPRESSION, Body: ONE of LOOP_BODY };
    DoWhileStatement { Body: ONE of LOOP_BODY, Test: ONE of EXPRESSION };
    ForStatement {
        Init: OPTIONAL of EXPRESSION.with(&[VariableDeclaration]),
        Test: OPTIONAL of EXPRESSION,
        Update: OPTIONAL of EXPRESSION,
        Body: ONE of LOOP_BODY,
    };
    ForInStatement { Left: ONE of LOOP_TARGET, Right: ONE of EXPRESSION, Body: ONE of LOOP_BODY };
    ForOfStatement { Left: ONE of LOOP_TARGET, Right: ONE of EXPRESSION, Body: ONE of LOOP_BODY } [Await];

    VariableDeclaration { Declarations: SOME of only(VariableDeclarator) }
        ("kind" = &["var", "let", "const", "using", "await using"]);
    VariableDeclarator { Id: ONE of BINDING, Init: OPTIONAL of EXPRESSION };
    FunctionDeclaration { Id: OPTIONAL of NAME, Params: LIST of PARAMETER, Body: ONE of BLOCK } [Async, Generator];
    ClassDeclaration { Id: OPTIONAL of NAME, SuperClass: OPTIONAL of EXPRESSION, Body: ONE of only(ClassBody) };

    ThisExpression;
    Super;
    Import;
    MetaProperty { Meta: ONE of NAME, Property: ONE of NAME };
    ArrayExpression { Elements: SPARSE of ARGUMENT };
    ObjectExpression { Properties: LIST of KindSet::of(&[ObjectProperty, ObjectMethod, SpreadElement]) };
    ObjectProperty { Key: ONE of EXPRESSION, Value: ONE of EXPRESSION.union(TARGET).with(&[AssignmentPattern]) }
        [Computed, Shorthand];
    ObjectMethod { Key: ONE of EXPRESSION, Params: LIST of PARAMETER, Body: ONE of BLOCK }
        [Computed, Async, Generator] ("kind" = METHOD_KINDS);
    SpreadElement { Argument: ONE of EXPRESSION };
    FunctionExpression { Id: OPTIONAL of NAME, Params: LIST of PARAMETER, Body: ONE of BLOCK } [Async, Generator];
    ArrowFunctionExpression { Params: LIST of PARAMETER, Body: ONE of EXPRESSION.union(BLOCK) } [Async];
    ClassExpression { Id: OPTIONAL of NAME, SuperClass: OPTIONAL of EXPRESSION, Body: ONE of only(ClassBody) };
    UnaryExpression { Argument: ONE of EXPRESSION } ("operator" = UNARY);
    UpdateExpression { Argument: ONE of WHOLE_TARGET.without(&[ObjectPattern, ArrayPattern]) }
        [Prefix] ("operator" = &["++", "--"]);
    BinaryExpression { Left: ONE of EXPRESSION.with(&[PrivateName]), Right: ONE of EXPRESSION } ("operator" = BINARY);
    LogicalExpression { Left: ONE of EXPRESSION, Right: ONE of EXPRESSION } ("operator" = &["&&", "||", "??"]);
    AssignmentExpression { Left: ONE of WHOLE_TARGET, Right: ONE of EXPRESSION } ("operator" = ASSIGNMENT);
    ConditionalExpression { Test: ONE of EXPRESSION, Consequent: ONE of EXPRESSION, Alternate: ONE of EXPRESSION };
    SequenceExpression { Expressions: SEVERAL of EXPRESSION };
    MemberExpression { Object: ONE of EXPRESSION.with(&[Super]), Property: ONE of EXPRESSION.with(&[PrivateName]) }
        [Computed];
    OptionalMemberExpression { Object: ONE of EXPRESSION, Property: ONE of EXPRESSION.with(&[PrivateName]) }
        [Computed, Optional];
    CallExpression {
        Callee: ONE of EXPRESSION.with(&[Super, Import, V8IntrinsicIdentifier]),
        Arguments: LIST of ARGUMENT,
    };
    OptionalCallExpression { Callee: ONE of EXPRESSION, Arguments: LIST of ARGUMENT } [Optional];
    NewExpression { Callee: ONE of EXPRESSION, Arguments: LIST of ARGUMENT };
    TaggedTemplateExpression { Tag: ONE of EXPRESSION, Quasi: ONE of only(TemplateLiteral) };
    YieldExpression { Argument: OPTIONAL of EXPRESSION } [Delegate];
    AwaitExpression { Argument: ONE of EXPRESSION };

    ObjectPattern { Properties: LIST of KindSet::of(&[ObjectProperty, RestElement]) };
    ArrayPattern { Elements: SPARSE of TARGET.union(PARAMETER) };
    AssignmentPattern { Left: ONE of TARGET, Right: ONE of EXPRESSION };
    RestElement { Argument: ONE of TARGET };

    ClassBody { Body: LIST of CLASS_MEMBER };
    ClassMethod { Key: ONE of EXPRESSION, Params: LIST of PARAMETER, Body: ONE of BLOCK }
        [Static, Computed, Async, Generator] ("kind" = &["method", "get", "set", "constructor"]);
    ClassPrivateMethod { Key: ONE of only(PrivateName), Params: LIST of PARAMETER, Body: ONE of BLOCK }
        [Static, Async, Generator] ("kind" = METHOD_KINDS);
    ClassProperty { Key: ONE of EXPRESSION, Value: OPTIONAL of EXPRESSION } [Static, Computed];
    ClassPrivateProperty { Key: ONE of only(PrivateName), Value: OPTIONAL of EXPRESSION } [Static];
    StaticBlock { Body: LIST of STATEMENT };

    ImportDeclaration {
        Specifiers: LIST of KindSet::of(&[ImportSpecifier, ImportDefaultSpecifier, ImportNamespaceSpecifier]),
        Source: ONE of STRING,
        Attributes: LIST of ATTRIBUTE,
    };
    ImportSpecifier { Imported: ONE of NAME_OR_STRING, Local: ONE of NAME };
    ImportDefaultSpecifier { Local: ONE of NAME };
    ImportNamespaceSpecifier { Local: ONE of NAME };
    ImportAttribute { Key: ONE of NAME_OR_STRING, Value: ONE of STRING };
    ExportNamedDeclaration {
        Declaration: OPTIONAL of DECLARATION,
        Specifiers: LIST of KindSet::of(&[ExportSpecifier, ExportNamespaceSpecifier]),
        Source: OPTIONAL of STRING,
        Attributes: LIST of ATTRIBUTE,
    };
    ExportSpecifier { Local: ONE of NAME_OR_STRING, Exported: ONE of NAME_OR_STRING };
    ExportNamespaceSpecifier { Exported: ONE of NAME_OR_STRING };
    ExportDefaultDeclaration { Declaration: ONE of EXPRESSION.with(&[FunctionDeclaration, ClassDeclaration]) };
    ExportAllDeclaration { Source: ONE of STRING, Attributes: LIST of ATTRIBUTE };
}
