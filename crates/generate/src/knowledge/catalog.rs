//! The engine's built-ins, indexed by what the generator asks: what gives this type, and what can be done with it.

use espalier_ast::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Span, Type, Types, Want, Wants};
use crate::config::Factors;
use crate::description::{self, EngineDescription, Holder, Returns, Usage};
use crate::weights::Pool;

/// An inherited method is this much less likely for each class that lies between.
const INHERITED: f32 = 0.7;
/// The same for `Object.prototype`, which says little about any one class.
const INHERITED_FROM_OBJECT: f32 = 0.1;
/// A method that makes one value of a type from another is a roundabout way to get one.
const DERIVED: f32 = 0.03;
/// Constants are many and do nothing.
const CONSTANT: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Name(Name),
    /// A well-known symbol.
    Symbol(Name),
}

impl From<&description::Key> for Key {
    fn from(key: &description::Key) -> Self {
        match key {
            description::Key::Name(name) => Self::Name(Name::from(name)),
            description::Key::Symbol(name) => Self::Symbol(Name::from(name)),
        }
    }
}

/// Where a built-in is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Global,
    /// A namespace or constructor, by the [`Property`] that holds it.
    Property(PropertyId),
    Instance(Type),
}

pub type BuiltinId = u32;
pub type PropertyId = u32;

/// A key of an owner, with the first built-in of each usage that goes through it.
#[derive(Debug)]
pub struct Property {
    pub owner: Owner,
    pub key: Key,
    usages: [Option<BuiltinId>; 4],
}

impl Property {
    pub fn used(&self, usage: Usage) -> Option<BuiltinId> {
        self.usages[usage as usize]
    }
}

#[derive(Debug)]
pub struct Builtin {
    pub property: PropertyId,
    pub usage: Usage,
    pub parameters: Span,
    pub required: usize,
    pub variadic: bool,
    pub generic: bool,
    pub succeeds: bool,
    pub result: Gives,
}

#[derive(Debug)]
pub struct Native {
    pub name: Name,
    pub parameters: Span,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Gives {
    Type(Type),
    Receiver,
    FirstArgument,
}

/// The syntax that a use of a built-in has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub usage: Usage,
    /// It is named by an `Identifier`, not by a member expression.
    pub global: bool,
}

impl Form {
    const COUNT: usize = 8;

    fn index(self) -> usize {
        self.usage as usize * 2 + usize::from(self.global)
    }
}

#[derive(Debug)]
pub struct Catalog {
    pub types: Types,
    pub wants: Wants,
    pub builtins: Vec<Builtin>,
    pub natives: Vec<Native>,
    /// Keys that mean something to the engine: well-known symbols, and those that built-ins own or read.
    pub special_keys: Vec<Key>,
    pub iterables: Vec<Type>,
    properties: Vec<Property>,
    property_ids: FxHashMap<(Owner, Key), PropertyId>,
    globals: FxHashSet<Name>,
    method_names: FxHashSet<Name>,
    makeable: Vec<bool>,
    producers: Vec<[Pool; Form::COUNT]>,
    methods: Vec<[Pool; Form::COUNT]>,
}

impl Catalog {
    pub fn new(description: &EngineDescription, factors: &Factors) -> Self {
        let types = Types::new(&description.classes);
        let pools = vec![<[Pool; Form::COUNT]>::default(); types.all().len()];
        let mut catalog = Self {
            wants: Wants::default(),
            builtins: Vec::new(),
            natives: Vec::new(),
            special_keys: Vec::new(),
            iterables: types.all().filter(|of| types.info(*of).yields.is_some()).collect(),
            properties: Vec::new(),
            property_ids: FxHashMap::default(),
            globals: description
                .globals
                .iter()
                .filter(|name| factors.of(name) > 0.0)
                .map(|name| Name::from(name))
                .collect(),
            method_names: FxHashSet::default(),
            makeable: vec![false; pools.len()],
            producers: pools.clone(),
            methods: pools,
            types,
        };
        let mut entries = FxHashMap::<_, f32>::default();
        description
            .builtins
            .iter()
            .for_each(|builtin| *entries.entry((&builtin.name, builtin.usage as u8)).or_default() += 1.0);
        for builtin in &description.builtins {
            catalog.add(builtin, factors.of(&builtin.name), entries[&(&builtin.name, builtin.usage as u8)]);
        }
        for native in &description.natives {
            let parameters = catalog.wants.add_all(&native.parameters, &catalog.types);
            let weight = factors.of(&format!("%{}", native.name));
            catalog.natives.push(Native { name: Name::from(&native.name), parameters, weight });
        }
        catalog.special_keys = catalog.find_special_keys();
        catalog
    }

    pub fn builtin(&self, id: BuiltinId) -> &Builtin {
        &self.builtins[id as usize]
    }

    pub fn property(&self, id: PropertyId) -> &Property {
        &self.properties[id as usize]
    }

    pub fn owner(&self, id: BuiltinId) -> Owner {
        self.property(self.builtin(id).property).owner
    }

    pub fn parameters(&self, id: BuiltinId) -> &[Want] {
        self.wants.parts(self.builtin(id).parameters)
    }

    /// A property of an owner, inherited ones included.
    pub fn lookup(&self, owner: Owner, key: Key) -> Option<PropertyId> {
        let own = |owner| self.property_ids.get(&(owner, key)).copied();
        match owner {
            Owner::Instance(of) => self.types.lineage(of).find_map(|ancestor| own(Owner::Instance(ancestor))),
            _ => own(owner),
        }
    }

    pub fn has_global(&self, name: Name) -> bool {
        self.globals.contains(&name)
    }

    /// Whether any built-in function that may be used has this key.
    pub fn has_method(&self, name: Name) -> bool {
        self.method_names.contains(&name)
    }

    /// Whether some built-in gives this type without needing a value of it first.
    pub fn can_make(&self, of: Type) -> bool {
        self.makeable[of.index()]
    }

    /// The built-ins that give this type. All of them give `any`.
    pub fn producers(&self, of: Type, form: Form) -> &Pool {
        &self.producers[of.index()][form.index()]
    }

    /// The built-ins that take this type as their receiver.
    pub fn methods(&self, of: Type, usage: Usage) -> &Pool {
        &self.methods[of.index()][Form { usage, global: false }.index()]
    }

    /// `namesakes` is how many entries the built-in has, as for each kind of typed array.
    fn add(&mut self, described: &description::Builtin, factor: f32, namesakes: f32) {
        let (owner, generic) = match &described.holder {
            Holder::Instance { of, generic } => (Owner::Instance(self.types.named(of)), *generic),
            Holder::Path(names) => {
                let step = |owner, name: &String| Owner::Property(self.intern(owner, Key::Name(Name::from(name))));
                (names.iter().fold(Owner::Global, step), false)
            }
        };
        let (id, key, usage) = (self.builtins.len() as BuiltinId, Key::from(&described.key), described.usage);
        let property = self.intern(owner, key);
        self.properties[property as usize].usages[usage as usize].get_or_insert(id);
        let result = match &described.result {
            Returns::Type(name) => Gives::Type(self.types.named(name)),
            Returns::Receiver => Gives::Receiver,
            Returns::FirstArgument => Gives::FirstArgument,
        };
        let parameters = self.wants.add_all(&described.parameters, &self.types);
        let description::Builtin { required, variadic, succeeds, .. } = *described;
        self.builtins.push(Builtin { property, usage, parameters, required, variadic, generic, succeeds, result });
        if factor == 0.0 || !self.is_reachable(owner) {
            return;
        }
        if let Key::Name(name) = key {
            self.method_names.insert(name);
        }

        let is_constant = usage == Usage::Get && !matches!(owner, Owner::Instance(_));
        let weight = factor * if is_constant { CONSTANT } else { 1.0 };
        let form = Form { usage, global: owner == Owner::Global }.index();
        let gives = match (result, owner) {
            (Gives::Type(gives), _) | (Gives::Receiver, Owner::Instance(gives)) if succeeds => gives,
            _ => Type::ANY,
        };
        self.producers[Type::ANY.index()][form].add(id, weight / namesakes.sqrt());
        for ancestor in self.types.lineage(gives).filter(|ancestor| *ancestor != Type::ANY) {
            let is_derived =
                matches!(owner, Owner::Instance(receiver) if receiver.is_object() && self.types.is(receiver, ancestor));
            self.makeable[ancestor.index()] |= !is_derived;
            self.producers[ancestor.index()][form].add(id, weight * if is_derived { DERIVED } else { 1.0 });
        }
        let Owner::Instance(receiver) = owner else { return };
        for heir in self.types.all() {
            if let Some(distance) = self.types.lineage(heir).position(|ancestor| ancestor == receiver) {
                let fade =
                    if receiver == Type::OBJECT { INHERITED_FROM_OBJECT } else { INHERITED.powi(distance as i32) };
                self.methods[heir.index()][form].add(id, weight * fade);
            }
        }
    }

    fn intern(&mut self, owner: Owner, key: Key) -> PropertyId {
        *self.property_ids.entry((owner, key)).or_insert_with(|| {
            self.properties.push(Property { owner, key, usages: [None; 4] });
            self.properties.len() as PropertyId - 1
        })
    }

    /// False below a global that the configuration switches off.
    fn is_reachable(&self, owner: Owner) -> bool {
        let Owner::Property(id) = owner else { return true };
        match *self.property(id) {
            Property { owner: Owner::Global, key: Key::Name(name), .. } => self.has_global(name),
            Property { owner, .. } => self.is_reachable(owner),
        }
    }

    fn find_special_keys(&self) -> Vec<Key> {
        let own = self.types.all().flat_map(|of| &self.types.info(of).own_keys).map(|(name, _)| Key::Name(*name));
        let inherited = self.properties.iter().filter_map(|property| match (property.owner, property.key) {
            (Owner::Instance(Type::OBJECT), key) | (_, key @ Key::Symbol(_)) => Some(key),
            _ => None,
        });
        let of_the_language = ["constructor", "prototype", "then", "toJSON"].map(|name| Key::Name(name.into()));
        let mut seen = FxHashSet::default();
        let all = own.chain(inherited).chain(self.wants.member_keys()).chain(of_the_language);
        all.filter(|key| seen.insert(*key)).collect()
    }
}
