//! What the checker found in a project. `js/protocol.d.ts` describes the fields.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::value::Value;

pub type TypeId = usize;
pub type ApiId = usize;
/// What type parameters stand for. They go by name, since a class and the functions that make it mostly agree on that.
pub type Bindings = [(String, TypeId)];

/// The checker lists `any` first.
pub const ANY: TypeId = 0;
/// The height of a type that no value can be made for.
pub const UNMAKEABLE: u32 = 1 << 20;

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Type {
    Any,
    /// A type parameter with no constraint.
    Generic {
        name: String,
    },
    Never,
    Void,
    BigInt,
    Symbol,
    RegExp,
    Error,
    Number {
        #[serde(default)]
        integer: bool,
        #[serde(flatten)]
        range: Range,
    },
    /// The range is that of its length.
    String(Range),
    Date(Range),
    Literal {
        value: Value,
        member: Option<Access>,
    },
    Template {
        texts: Vec<String>,
        holes: Vec<TypeId>,
    },
    Array {
        element: TypeId,
    },
    Set {
        element: TypeId,
    },
    Promise {
        element: TypeId,
    },
    Iterator {
        element: TypeId,
        r#async: bool,
    },
    Tuple {
        elements: Vec<Slot>,
    },
    Union {
        members: Vec<TypeId>,
    },
    Map {
        key: TypeId,
        value: TypeId,
    },
    Bytes {
        class: String,
    },
    Function {
        parameters: Vec<TypeId>,
        returns: TypeId,
    },
    Object(ObjectType),
    Unsupported {
        name: String,
    },
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Range {
    pub min: Option<f64>,
    pub max: Option<f64>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ObjectType {
    pub name: String,
    pub properties: Vec<Slot>,
    pub index: Option<TypeId>,
    pub arguments: Box<Bindings>,
    pub literal: bool,
    #[serde(default)]
    pub thenable: bool,
    pub makers: Vec<ApiId>,
    pub methods: Vec<ApiId>,
    pub fields: Vec<ApiId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slot {
    pub name: String,
    pub r#type: TypeId,
    pub optional: bool,
    #[serde(default)]
    pub rest: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    pub file: String,
    pub path: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    Function,
    Constructor,
    Constant,
    Method,
    Getter,
    Setter,
    /// An assignment to a plain property.
    Field,
    /// A call of a function that another returned.
    Invoke,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Api {
    pub key: Arc<str>,
    #[serde(flatten)]
    pub access: Access,
    pub form: Form,
    pub name: String,
    pub class_name: Option<String>,
    pub namespaces: Vec<String>,
    pub source: String,
    pub line: usize,
    pub receiver: Option<TypeId>,
    pub parameters: Vec<Slot>,
    pub returns: TypeId,
    #[serde(default)]
    pub awaited: bool,
    pub mutates: bool,
    pub selected: bool,
    pub skipped: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ClassView {
    pub hidden: Vec<String>,
    pub getters: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceFile {
    pub path: String,
    pub text: String,
    pub built: String,
    pub selected: bool,
    pub imports: BTreeMap<String, String>,
    pub awaits: bool,
    pub default_name: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ImportStyle {
    Bare,
    Js,
    Ts,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    pub files: Vec<SourceFile>,
    pub types: Vec<Type>,
    pub apis: Vec<Api>,
    pub classes: BTreeMap<String, ClassView>,
    pub import_style: ImportStyle,
    pub source_folder: PathBuf,
    pub strict_nulls: bool,
    pub decorated: bool,
    /// For each type, the least nesting that a value needs. Recursion ends by choosing low ones.
    #[serde(skip)]
    pub heights: Vec<u32>,
    #[serde(skip)]
    ids: FxHashMap<Arc<str>, ApiId>,
}

impl Type {
    /// What it stands for, if it is one of these type parameters.
    pub fn bound(&self, bindings: &Bindings) -> Option<TypeId> {
        let Self::Generic { name } = self else { return None };
        bindings.iter().find(|(bound, _)| bound == name).map(|&(_, id)| id)
    }

    /// The bindings that hold within a value of this type, if it has its own.
    pub fn bindings(&self) -> Option<&Bindings> {
        if let Self::Object(shape) = self { Some(&*shape.arguments).filter(|own| !own.is_empty()) } else { None }
    }
}

impl Range {
    pub fn is_open(self) -> bool {
        self.min.is_none() && self.max.is_none()
    }

    pub fn holds(self, number: f64) -> bool {
        self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max)
    }
}

impl Api {
    pub fn title(&self) -> String {
        let parts: Vec<&str> =
            self.namespaces.iter().chain(&self.class_name).chain([&self.name]).map(String::as_str).collect();
        parts.join(".").replace(".[", "[")
    }

    /// It is what `for … of` calls.
    pub fn is_iteration(&self) -> bool {
        self.form == Form::Method && self.access.path == ["[Symbol.iterator]"]
    }
}

/// How many arguments or elements there must be.
pub fn required(slots: &[Slot]) -> usize {
    slots.iter().rposition(|slot| !slot.optional).map_or(0, |last| last + 1)
}

/// The slot for the argument or element at `index`.
pub fn slot_at(slots: &[Slot], index: usize) -> Option<&Slot> {
    slots.get(index).or(slots.last().filter(|last| last.rest))
}

impl Catalog {
    /// Works out what the checker leaves to us. Call it again after skipping an API.
    pub fn index(&mut self) {
        self.ids = self.apis.iter().enumerate().map(|(id, api)| (api.key.clone(), id)).collect();
        for id in 0..self.types.len() {
            if matches!(self.types[id], Type::Union { .. }) {
                self.types[id] = Type::Union { members: self.flatten(id) };
            }
        }
        self.heights = vec![UNMAKEABLE; self.types.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for id in 0..self.types.len() {
                let height = self.height(&self.types[id]).min(UNMAKEABLE);
                changed |= std::mem::replace(&mut self.heights[id], height) != height;
            }
        }
    }

    pub fn id_of(&self, key: &str) -> Option<ApiId> {
        self.ids.get(key).copied()
    }

    pub fn api(&self, key: &str) -> Option<&Api> {
        self.id_of(key).map(|id| &self.apis[id])
    }

    pub fn file(&self, path: &str) -> &SourceFile {
        self.files.iter().find(|file| file.path == path).expect("the checker lists every file that it names")
    }

    /// A union's members, or else the type alone.
    pub fn members<'a>(&'a self, id: &'a TypeId) -> &'a [TypeId] {
        if let Type::Union { members } = &self.types[*id] { members } else { std::slice::from_ref(id) }
    }

    /// Whether the type, or a member of it, passes the test.
    pub fn has(&self, id: TypeId, test: impl Fn(&Type) -> bool) -> bool {
        self.members(&id).iter().any(|&member| test(&self.types[member]))
    }

    pub fn api_height(&self, api: &Api) -> u32 {
        let receiver = api.receiver.map_or(0, |receiver| self.heights[receiver]);
        if api.skipped.is_some() { UNMAKEABLE } else { receiver.max(self.slots_height(&api.parameters)) }
    }

    pub fn literal_height(&self, object: &ObjectType) -> u32 {
        if object.literal { self.slots_height(&object.properties) } else { UNMAKEABLE }
    }

    /// Why no call of `api` can be made.
    pub fn obstacle(&self, api: &Api) -> Option<String> {
        let unmakeable = |id: &TypeId| self.heights[*id] >= UNMAKEABLE;
        if api.skipped.is_some() {
            return api.skipped.clone();
        }
        if api.receiver.as_ref().is_some_and(unmakeable) {
            return Some("nothing that is exported makes an object to call it on".into());
        }
        let slot = api.parameters.iter().find(|slot| !slot.optional && unmakeable(&slot.r#type))?;
        let kind = self.members(&slot.r#type).first().map(|&id| &self.types[id]);
        Some(match kind {
            Some(Type::Unsupported { name } | Type::Object(ObjectType { name, .. })) => {
                format!("no {name} can be made for `{}`", slot.name)
            }
            _ => format!("no value can be made for `{}`", slot.name),
        })
    }

    fn flatten(&self, union: TypeId) -> Vec<TypeId> {
        let mut found = vec![union];
        let mut next = 0;
        while let Some(id) = found.get(next).copied() {
            for member in self.members(&id) {
                if !found.contains(member) {
                    found.push(*member);
                }
            }
            next += 1;
        }
        found.retain(|&id| !matches!(self.types[id], Type::Union { .. }));
        found
    }

    fn slots_height(&self, slots: &[Slot]) -> u32 {
        slots.iter().filter(|slot| !slot.optional).map(|slot| self.heights[slot.r#type]).max().unwrap_or(0)
    }

    fn height(&self, r#type: &Type) -> u32 {
        match r#type {
            Type::Never | Type::Unsupported { .. } => UNMAKEABLE,
            Type::Union { members } => members.iter().map(|&id| self.heights[id]).min().unwrap_or(UNMAKEABLE),
            Type::Tuple { elements } => 1 + self.slots_height(elements),
            Type::Object(object) => {
                let made = object.makers.iter().map(|&maker| self.api_height(&self.apis[maker]));
                1 + made.fold(self.literal_height(object), u32::min)
            }
            _ => 0,
        }
    }
}
