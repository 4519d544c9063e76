//! The one declaration of node kinds, their fields and their properties.
//!
//! Names and shapes are Babel 7's. The tree's storage, the configuration's keys and the JSON form
//! are all derived from the table in `nodes.rs`.

pub mod groups;
mod kind_set;
mod nodes;

pub use kind_set::KindSet;
pub use nodes::Kind;

/// The most fields that any node kind has.
pub const MAX_FIELDS: usize = 4;

/// Declares an enum whose variants each have a name, such as the one that Babel gives them.
#[macro_export]
macro_rules! named_enum {
    ($(#[$meta:meta])* $visibility:vis enum $type:ident { $($(#[$variant_meta:meta])* $variant:ident = $name:expr),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $type { $($(#[$variant_meta])* $variant),+ }

        impl $type {
            /// Every variant, in the order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            /// How many variants there are.
            pub const COUNT: usize = Self::ALL.len();

            /// The name that users read and write.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }

            /// The variant of that name.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name() == name)
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(self.name())
            }
        }
    };
}

named_enum! {
    /// A place in a node that holds other nodes.
    pub enum Field {
        Alternate = "alternate", Argument = "argument", Arguments = "arguments", Attributes = "attributes",
        Block = "block", Body = "body", Callee = "callee", Cases = "cases", Consequent = "consequent",
        Declaration = "declaration", Declarations = "declarations", Directives = "directives",
        Discriminant = "discriminant", Elements = "elements", Exported = "exported", Expression = "expression",
        Expressions = "expressions", Finalizer = "finalizer", Handler = "handler", Id = "id",
        Imported = "imported", Init = "init", Interpreter = "interpreter", Key = "key", Label = "label",
        Left = "left", Local = "local", Meta = "meta", Object = "object", Param = "param", Params = "params",
        Properties = "properties", Property = "property", Quasi = "quasi", Quasis = "quasis", Right = "right",
        Source = "source", Specifiers = "specifiers", SuperClass = "superClass", Tag = "tag", Test = "test",
        Update = "update", Value = "value",
    }
}

named_enum! {
    /// A property that is true or false.
    pub enum Flag {
        Async = "async", Await = "await", Computed = "computed", Delegate = "delegate", Generator = "generator",
        Optional = "optional", Prefix = "prefix", Shorthand = "shorthand", Static = "static", Value = "value",
    }
}

/// How many nodes a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    /// A list of at least `min` nodes.
    List {
        min: usize,
    },
    /// A list that may have holes, as `[1, , 2]` has.
    Sparse,
}

/// One field of one kind.
#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    pub field: Field,
    pub arity: Arity,
    /// The kinds that may stand here in some context.
    pub accepts: KindSet,
}

impl FieldSpec {
    pub const fn is_list(&self) -> bool {
        matches!(self.arity, Arity::List { .. } | Arity::Sparse)
    }

    /// Whether the field, or an element of it, may be absent.
    pub const fn allows_none(&self) -> bool {
        matches!(self.arity, Arity::Optional | Arity::Sparse)
    }
}

/// A property that takes one of a few words, such as `operator` or `kind`.
#[derive(Clone, Copy, Debug)]
pub struct ChoiceSpec {
    pub name: &'static str,
    pub values: &'static [&'static str],
}

/// What a node without children carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaf {
    /// `name`.
    Name,
    /// `value`: never negative and never NaN, since the grammar has no such literal.
    Number,
    /// `value`, in the escaped form of [`crate::string`].
    String,
    /// `value`, as it is spelt in the source.
    Source,
    /// `pattern` and `flags`.
    RegExp,
    /// `value.raw`, and `value.cooked` in the escaped form of [`crate::string`] unless an escape is invalid.
    Template,
}

/// Everything that the schema says about one kind.
#[derive(Clone, Copy, Debug)]
pub struct NodeSpec {
    /// In source order.
    pub fields: &'static [FieldSpec],
    pub flags: &'static [Flag],
    pub choice: Option<ChoiceSpec>,
    pub leaf: Option<Leaf>,
}

impl Kind {
    pub const fn spec(self) -> &'static NodeSpec {
        &nodes::SPECS[self as usize]
    }

    /// The position of `field` among this kind's fields.
    #[inline]
    pub fn slot(self, field: Field) -> Option<usize> {
        SLOTS[self as usize][field as usize].map(usize::from)
    }

    pub fn field(self, field: Field) -> Option<&'static FieldSpec> {
        self.slot(field).map(|slot| &self.spec().fields[slot])
    }

    pub const fn is(self, group: KindSet) -> bool {
        group.contains(self)
    }
}

static SLOTS: [[Option<u8>; Field::COUNT]; Kind::COUNT] = {
    let mut slots = [[None; Field::COUNT]; Kind::COUNT];
    let mut kind = 0;
    while kind < Kind::COUNT {
        let fields = nodes::SPECS[kind].fields;
        assert!(fields.len() <= MAX_FIELDS);
        let mut slot = 0;
        while slot < fields.len() {
            slots[kind][fields[slot].field as usize] = Some(slot as u8);
            slot += 1;
        }
        kind += 1;
    }
    slots
};
