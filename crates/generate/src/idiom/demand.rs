//! Which value idioms suit which wants.

use crate::knowledge::{Type, Types, Want};

/// What a value idiom says that it stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StandsFor {
    /// Anything that is converted to a primitive.
    Convertible,
    /// Anything whose properties are read, or which is called.
    Object,
    Iterable,
    Function,
    Constructor,
    Type(Type),
}

/// A want, as far as idioms tell wants apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Demand {
    Fresh,
    Any,
    Converted,
    /// A string that must be one, or that an idiom would spoil.
    Text,
    Structure,
    Iterable,
    Function,
    Constructor,
    Unmet,
    Type(Type),
}

impl Demand {
    const UNTYPED: [Self; 9] = [
        Self::Fresh,
        Self::Any,
        Self::Converted,
        Self::Text,
        Self::Structure,
        Self::Iterable,
        Self::Function,
        Self::Constructor,
        Self::Unmet,
    ];

    /// In the order of [`Demand::index`].
    pub fn all(types: &Types) -> impl Iterator<Item = Self> {
        Self::UNTYPED.into_iter().chain(types.all().map(Self::Type))
    }

    pub fn of(want: Want) -> Self {
        match want {
            Want::Fresh => Self::Fresh,
            Want::Any => Self::Any,
            Want::Numeric | Want::Integer(..) | Want::Textual | Want::Key => Self::Converted,
            Want::Text(_) | Want::Word(_) => Self::Text,
            Want::Record(_) | Want::Dictionary(_) | Want::List(_) | Want::Tuple(_) => Self::Structure,
            Want::Iterable(_) => Self::Iterable,
            Want::Callback(_) => Self::Function,
            Want::Constructor => Self::Constructor,
            Want::Using(_) | Want::Source | Want::OneOf(_) => Self::Unmet,
            Want::Type(of) => Self::Type(of),
        }
    }

    pub fn index(self) -> usize {
        match self {
            Self::Type(of) => Self::UNTYPED.len() + of.index(),
            _ => Self::UNTYPED.iter().position(|demand| *demand == self).unwrap_or_default(),
        }
    }
}

impl StandsFor {
    /// An idiom that `breaks` its user suits more demands than one that must not.
    pub fn serves(self, demand: Demand, breaks: bool, types: &Types) -> bool {
        match (self, demand) {
            (_, Demand::Any) => breaks,
            (_, Demand::Fresh) => self != Self::Convertible,
            (Self::Convertible, Demand::Converted)
            | (Self::Object, Demand::Structure | Demand::Function | Demand::Constructor | Demand::Type(Type::OBJECT))
            | (Self::Iterable, Demand::Iterable)
            | (Self::Function, Demand::Function)
            | (Self::Constructor, Demand::Constructor) => true,
            (Self::Convertible, Demand::Text | Demand::Type(Type::BIGINT | Type::NUMBER | Type::STRING))
            | (Self::Object, Demand::Iterable) => breaks,
            (Self::Object, Demand::Type(of)) => breaks && of.is_object(),
            (Self::Type(gives), Demand::Type(of)) => types.is(gives, of),
            _ => false,
        }
    }

    /// What `$wanted` is in a place that asks for `want`.
    pub fn wanted(self, want: Want) -> Want {
        match (self, want) {
            (Self::Object, Want::Iterable(element)) => Want::List(element),
            _ if !want.takes_anything() => want,
            (Self::Convertible, _) => Want::Numeric,
            (Self::Object, _) => Want::OBJECT,
            (Self::Iterable, _) => Want::ITERABLE,
            (Self::Function, _) => Want::FUNCTION,
            (Self::Constructor, _) => Want::Constructor,
            (Self::Type(of), _) => Want::of(of),
        }
    }
}
