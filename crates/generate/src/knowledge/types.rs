//! The primitive types and the engine's classes.

use espalier_ast::Name;
use rustc_hash::FxHashMap;

use crate::description::Class;

/// An index into [`Types`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Type(u16);

/// The types that syntax can give, which the generator therefore names. Any other is known by discovery alone.
const NAMED: [&str; 15] = [
    "any",
    "undefined",
    "null",
    "boolean",
    "number",
    "bigint",
    "string",
    "symbol",
    "Object",
    "Function",
    "Array",
    "RegExp",
    "Promise",
    "Generator",
    "AsyncGenerator",
];

impl Type {
    pub const ANY: Self = Self(0);
    pub const UNDEFINED: Self = Self(1);
    pub const NULL: Self = Self(2);
    pub const BOOLEAN: Self = Self(3);
    pub const NUMBER: Self = Self(4);
    pub const BIGINT: Self = Self(5);
    pub const STRING: Self = Self(6);
    pub const SYMBOL: Self = Self(7);
    pub const OBJECT: Self = Self(8);
    pub const FUNCTION: Self = Self(9);
    pub const ARRAY: Self = Self(10);
    pub const REGEXP: Self = Self(11);
    pub const PROMISE: Self = Self(12);
    pub const GENERATOR: Self = Self(13);
    pub const ASYNC_GENERATOR: Self = Self(14);

    pub fn is_object(self) -> bool {
        self.0 >= Self::OBJECT.0
    }

    /// Reading a property of such a value does not throw.
    pub fn has_properties(self) -> bool {
        self.0 > Self::NULL.0
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

#[derive(Debug, Default)]
pub struct TypeInfo {
    pub name: Name,
    pub parent: Option<Type>,
    pub element: Option<Type>,
    pub yields: Option<Type>,
    pub own_keys: Vec<(Name, Type)>,
}

#[derive(Debug)]
pub struct Types {
    infos: Vec<TypeInfo>,
    by_name: FxHashMap<Name, Type>,
    /// A square table for [`Types::is`].
    ancestry: Vec<bool>,
}

impl Types {
    pub fn new(classes: &[Class]) -> Self {
        let mut types = Self { infos: Vec::new(), by_name: FxHashMap::default(), ancestry: Vec::new() };
        for name in NAMED.into_iter().chain(classes.iter().map(|class| &*class.name)).map(Name::from) {
            let id = Type(types.infos.len() as u16);
            if *types.by_name.entry(name).or_insert(id) == id {
                let parent = (id.is_object() && id != Type::OBJECT).then_some(Type::OBJECT);
                types.infos.push(TypeInfo { name, parent, ..TypeInfo::default() });
            }
        }
        let string = &mut types.infos[Type::STRING.index()];
        (string.element, string.yields) = (Some(Type::STRING), Some(Type::STRING));
        string.own_keys.push(("length".into(), Type::NUMBER));
        for class in classes {
            let named = |name: &Option<String>| name.as_deref().map(|name| types.named(name));
            let info = TypeInfo {
                name: Name::from(&class.name),
                parent: named(&class.parent),
                element: named(&class.element),
                yields: named(&class.yields),
                own_keys: class.own_keys.iter().map(|(key, of)| (Name::from(key), types.named(of))).collect(),
            };
            let id = types.named(&class.name);
            types.infos[id.index()] = info;
        }
        types.ancestry = types
            .all()
            .flat_map(|of| types.all().map(move |other| (of, other)))
            .map(|(of, other)| other == Type::ANY || types.lineage(of).any(|ancestor| ancestor == other))
            .collect();
        types
    }

    pub fn find(&self, name: Name) -> Option<Type> {
        self.by_name.get(&name).copied()
    }

    /// The type of that name, or `any`.
    pub fn named(&self, name: &str) -> Type {
        self.find(name.into()).unwrap_or(Type::ANY)
    }

    pub fn info(&self, of: Type) -> &TypeInfo {
        &self.infos[of.index()]
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Type> + Clone + use<> {
        (0..self.infos.len() as u16).map(Type)
    }

    /// A type and then its ancestors.
    pub fn lineage(&self, of: Type) -> impl Iterator<Item = Type> + Clone {
        std::iter::successors(Some(of), |current| self.info(*current).parent).take(self.infos.len())
    }

    pub fn is(&self, actual: Type, wanted: Type) -> bool {
        self.ancestry[actual.index() * self.infos.len() + wanted.index()]
    }
}
