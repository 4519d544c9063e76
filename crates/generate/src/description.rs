//! What an engine says about itself: its syntax, its classes and how its built-ins like to be called.
//!
//! The `engine` crate fills this in by reflection and probing. The generator knows no built-in but
//! through it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// One engine build, as the generator sees it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EngineDescription {
    /// Syntax that the engine refuses, in the configuration's words:
    ///
    /// - a kind: `ClassDeclaration`
    /// - a flag that cannot be true: `FunctionDeclaration.async`
    /// - flags that cannot be true together: `FunctionDeclaration.async.generator`
    /// - a property's value: `BinaryExpression.operator.**`, `Program.sourceType.module`
    /// - a kind in a field, or its absence: `ObjectExpression.properties.SpreadElement`, `CatchClause.param.none`
    /// - a part of regular expressions: `regexp.lookbehind`
    pub unsupported_syntax: BTreeSet<String>,
    /// Global names that a program may read. The profile's forbidden ones are left out.
    pub globals: BTreeSet<String>,
    /// Each class comes after its parent.
    pub classes: Vec<Class>,
    pub builtins: Vec<Builtin>,
    /// Functions that are called as `%Name(..)`. They come from the profile.
    pub natives: Vec<Native>,
}

/// A type's name is one of `any`, `undefined`, `null`, `boolean`, `number`, `bigint`, `string` and
/// `symbol`, or the name of a [`Class`].
pub type TypeName = String;

/// The objects that share a built-in prototype.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Class {
    /// Its constructor's path (`Map`, `Intl.Collator`), or else its `Symbol.toStringTag` without
    /// spaces (`ArrayIterator`, `Generator`). The typed arrays' parent is `TypedArray`.
    pub name: TypeName,
    /// Absent for `Object` alone.
    pub parent: Option<TypeName>,
    /// The type of `instance[0]`, where instances have elements.
    pub element: Option<TypeName>,
    /// What iterating an instance gives, where it is iterable.
    pub yields: Option<TypeName>,
    /// Named properties that instances own, such as `length`, `lastIndex` or `stack`.
    pub own_keys: Vec<(String, TypeName)>,
}

/// A property's key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Name(String),
    /// A well-known symbol: `iterator` stands for `Symbol.iterator`.
    Symbol(String),
}

/// One way to use one built-in. A function that is used in several ways has an entry for each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Builtin {
    /// What users call it: `parseInt`, `Math.max`, `Array.prototype.map`, `RegExp.prototype[Symbol.split]`.
    pub name: String,
    pub holder: Holder,
    pub key: Key,
    pub usage: Usage,
    /// Arguments with which it does not throw. Empty for `Get`, one for `Set`.
    pub parameters: Vec<Shape>,
    /// How many of the parameters must be given.
    pub required: usize,
    /// The last parameter may be repeated.
    pub variadic: bool,
    pub result: Returns,
    /// False where probing found no way to use it without an exception.
    pub succeeds: bool,
}

/// The object on which a built-in is looked up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    /// The names that lead to it from the global object: none for `parseInt`, `["Math"]` for `Math.max`.
    Path(Vec<String>),
    /// Any value of this type. The methods of `String.prototype` and its kin belong to the primitive type.
    Instance {
        of: TypeName,
        /// It also works on unrelated objects, through `call`, as most methods of `Array.prototype` do.
        generic: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Usage {
    Call,
    Construct,
    /// Reading a constant, a getter or a constructor.
    Get,
    /// Assigning to a setter.
    Set,
}

/// The type of a built-in's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Returns {
    /// `any` where it varies, or is at times `null` or `undefined`.
    Type(TypeName),
    /// The receiver's type, as for a typed array's `slice`.
    Receiver,
    /// The first argument's type, as for `Object.freeze`. `new Proxy` counts too.
    FirstArgument,
}

/// A set of values. Idioms name their holes with the same shapes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Any,
    /// A value of exactly this type, or of a class below it.
    Type(TypeName),
    /// Anything that converts to a number.
    Numeric,
    /// A whole number in this range, both ends included: a count, a radix, an offset.
    Integer {
        min: i64,
        max: i64,
    },
    /// Anything that converts to a string.
    Textual,
    /// A string of this kind, by the name of its [`crate::text::TextKind`].
    Text(String),
    /// One of these strings.
    Word(Vec<String>),
    /// A string that is compiled as a program.
    Source,
    /// A property's key.
    Key,
    /// A function that is called with arguments of these types.
    Callback {
        parameters: Vec<TypeName>,
        returns: Box<Shape>,
    },
    Constructor,
    /// Anything that `for..of` can walk, with elements of this shape.
    Iterable(Box<Shape>),
    /// An array with elements of this shape.
    List(Box<Shape>),
    /// An array with one element of each shape, such as an entry of a `Map`.
    Tuple(Vec<Shape>),
    /// An object from which these properties are read: options, a descriptor, a handler, a set-like.
    Record(Vec<Member>),
    /// An object with any keys, whose values have this shape.
    Dictionary(Box<Shape>),
    OneOf(Vec<Shape>),
}

/// One property of a [`Shape::Record`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub key: Key,
    pub shape: Shape,
    pub required: bool,
}

/// An engine's internal function, as its profile lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Native {
    /// Without the `%`.
    pub name: String,
    pub parameters: Vec<Shape>,
}
