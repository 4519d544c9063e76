//! JavaScript values without loss, and the calls that make them.
//!
//! One tagged JSON form serves the runner, the results and the stored cases.

use std::fmt;
use std::sync::Arc;

use serde::de::{MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub const UNDEFINED: Value = Value::Undefined(());
pub const THIS: Value = Value::This(());

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    #[serde(rename = "$undefined")]
    Undefined(()),
    #[serde(rename = "$bigint")]
    BigInt(String),
    /// A string with a lone surrogate.
    #[serde(rename = "$utf16")]
    Utf16(Vec<u16>),
    #[serde(rename = "$symbol")]
    Symbol(String),
    #[serde(rename = "$date")]
    Date(Number),
    #[serde(rename = "$regexp")]
    RegExp(String, String),
    #[serde(rename = "$map")]
    Map(Vec<(Value, Value)>),
    #[serde(rename = "$set")]
    Set(Vec<Value>),
    #[serde(rename = "$bytes")]
    Bytes(String, Vec<Value>),
    #[serde(rename = "$error")]
    Error {
        name: String,
        message: String,
        /// Its other properties.
        #[serde(default, skip_serializing_if = "Object::is_empty")]
        details: Object,
    },
    /// The object that the nearest call is made on.
    #[serde(rename = "$this")]
    This(()),

    // Only in arguments.
    #[serde(rename = "$resolved")]
    Resolved(Box<Value>),
    #[serde(rename = "$rejected")]
    Rejected(Box<Value>),
    #[serde(rename = "$iterator")]
    Iterator { r#async: bool, items: Vec<Value> },
    #[serde(rename = "$function")]
    Function(Box<Callback>),
    #[serde(rename = "$call")]
    Call(Box<Call>),
    /// An object after some calls on it.
    #[serde(rename = "$after")]
    After { object: Box<Value>, steps: Vec<Value> },

    // Only in what was recorded.
    /// An object met before, by the keys that lead to it from the top.
    #[serde(rename = "$ref")]
    Ref(Vec<String>),
    /// Its `typeof`, or `large`.
    #[serde(rename = "$opaque")]
    Opaque(String),

    #[serde(untagged)]
    Null,
    #[serde(untagged)]
    Bool(bool),
    #[serde(untagged)]
    Number(Number),
    #[serde(untagged)]
    String(String),
    #[serde(untagged)]
    Array(Vec<Value>),
    #[serde(untagged)]
    Object(Object),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub api: Arc<str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receiver: Option<Value>,
    pub args: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callback {
    pub r#async: bool,
    /// It looks at this property of each argument.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub does: Behaviour,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Behaviour {
    Return(Value),
    /// Returns its first or second argument.
    Argument(usize),
    /// Orders two arguments: 1 ascends and -1 descends.
    Compare(i8),
    Above(Value),
    Equal(Value),
    Throw(String),
    /// Sets a property of its argument.
    Assign(String, Value),
    /// Calls its first or second argument with a value.
    Invoke(usize, Value),
}

/// Equal as by `Object.is`.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f64);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    /// Present unless the object is a plain one.
    pub class: Option<String>,
    pub fields: Vec<(String, Value)>,
}

/// Lists the parts of a value, by shared or by mutable reference.
macro_rules! children {
    ($value:expr, $iter:ident $(, $mutable:tt)?) => {
        match $value {
            Value::Array(items) | Value::Set(items) | Value::Bytes(_, items) | Value::Iterator { items, .. } => {
                items.$iter().collect()
            }
            Value::Map(entries) => entries.$iter().flat_map(|(key, value)| [key, value]).collect(),
            Value::Object(object) => object.fields.$iter().map(|(_, value)| value).collect(),
            Value::Resolved(inner) | Value::Rejected(inner) => vec![&$($mutable)? **inner],
            Value::Function(callback) => match &$($mutable)? callback.does {
                Behaviour::Return(value) | Behaviour::Above(value) | Behaviour::Equal(value) => vec![value],
                Behaviour::Invoke(_, value) | Behaviour::Assign(_, value) => vec![value],
                _ => Vec::new(),
            },
            Value::Call(call) => {
                let Call { receiver, args, .. } = &$($mutable)? **call;
                receiver.$iter().chain(args).collect()
            }
            Value::After { object, steps } => std::iter::once(&$($mutable)? **object).chain(steps).collect(),
            _ => Vec::new(),
        }
    };
}

impl Value {
    pub fn number(number: f64) -> Self {
        Self::Number(Number(number))
    }

    pub fn object(fields: Vec<(String, Value)>) -> Self {
        Self::Object(Object { class: None, fields })
    }

    pub fn after(object: Value, steps: Vec<Value>) -> Self {
        if steps.is_empty() { object } else { Self::After { object: Box::new(object), steps } }
    }

    pub fn children(&self) -> Vec<&Value> {
        children!(self, iter)
    }

    pub fn children_mut(&mut self) -> Vec<&mut Value> {
        children!(self, iter_mut, mut)
    }

    pub fn contains(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.contains(test))
    }

    /// Roughly its length in a test.
    pub fn size(&self) -> usize {
        let own = if let Self::String(text) = self { text.len() / 4 } else { 0 };
        1 + own + self.children().into_iter().map(Self::size).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children().into_iter().map(Self::depth).max().unwrap_or(0)
    }

    pub fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined(()) | Self::Null)
    }

    pub fn is_primitive(&self) -> bool {
        self.is_nullish()
            || matches!(self, Self::Bool(_) | Self::Number(_) | Self::BigInt(_) | Self::String(_) | Self::Utf16(_))
    }

    /// A literal can be deeply equal to it.
    pub fn is_data(&self) -> bool {
        !self.contains(&|part| match part {
            Self::Object(object) => object.class.is_some(),
            Self::Date(time) => time.0.is_nan(),
            Self::RegExp(..) | Self::Map(_) | Self::Set(_) | Self::Bytes(..) | Self::Array(_) => false,
            other => !other.is_primitive(),
        })
    }

    /// It mentions the object of an enclosing call.
    pub fn needs_this(&self) -> bool {
        match self {
            Self::This(()) => true,
            Self::After { object, .. } => object.needs_this(),
            Self::Call(call) if call.receiver.is_some() => call.receiver.as_ref().is_some_and(Self::needs_this),
            other => other.children().into_iter().any(Self::needs_this),
        }
    }
}

impl From<Call> for Value {
    fn from(call: Call) -> Self {
        Self::Call(Box::new(call))
    }
}

impl Call {
    pub fn parts(&self) -> impl Iterator<Item = &Value> {
        self.receiver.iter().chain(&self.args)
    }

    pub fn size(&self) -> usize {
        self.parts().map(Value::size).sum()
    }

    pub fn contains(&self, test: impl Fn(&Value) -> bool) -> bool {
        self.parts().any(|part| part.contains(&test))
    }

    pub fn has_number_above(&self, limit: f64) -> bool {
        self.contains(|part| matches!(part, Value::Number(number) if number.0.abs() > limit))
    }
}

impl Object {
    fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits() || (self.0.is_nan() && other.0.is_nan())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self(-0.0) {
            formatter.write_str("-0")
        } else {
            formatter.write_str(ryu_js::Buffer::new().format(self.0))
        }
    }
}

#[derive(Serialize, Deserialize)]
enum NumberForm {
    #[serde(rename = "$number")]
    Special(String),
    #[serde(untagged)]
    Plain(f64),
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            number if !number.is_finite() || *self == Self(-0.0) => {
                NumberForm::Special(self.to_string()).serialize(serializer)
            }
            number if number.fract() == 0.0 && number.abs() < 1e15 => serializer.serialize_i64(number as i64),
            number => serializer.serialize_f64(number),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match NumberForm::deserialize(deserializer)? {
            NumberForm::Special(text) => text.parse().map(Self).map_err(serde::de::Error::custom),
            NumberForm::Plain(number) => Ok(Self(number)),
        }
    }
}

const CLASS_KEY: &str = "$class";

/// A key that starts with `$` gets a second one, so that it is never taken for a tag.
impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Some(class) = &self.class {
            map.serialize_entry(CLASS_KEY, class)?;
        }
        for (key, value) in &self.fields {
            if key.starts_with('$') {
                map.serialize_entry(&format!("${key}"), value)?
            } else {
                map.serialize_entry(key, value)?
            }
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if key == CLASS_KEY {
                self.class = Some(map.next_value()?);
            } else {
                self.fields.push((key.strip_prefix('$').unwrap_or(&key).to_owned(), map.next_value()?));
            }
        }
        Ok(self)
    }
}
