//! Values that have proved useful, for other calls to take.

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::Theme;
use crate::catalog::{Api, Catalog, Type, TypeId};
use crate::value::{Call, Value};

const SHELF_SIZE: usize = 300;
const LARGEST_VALUE: usize = 200;

/// It is copied when it changes, so the shelves are shared.
#[derive(Clone, Default)]
pub struct Pool(FxHashMap<Shelf, Arc<Vec<Stock>>>);

type Stock = (Arc<Value>, Option<Theme>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shelf {
    Type(TypeId),
    /// Results from one class, object or file: what `encode` gives, `decode` wants.
    Owner(u64),
    Results,
}

impl Shelf {
    pub fn owner(api: &Api) -> Self {
        use std::hash::BuildHasher;
        Self::Owner(rustc_hash::FxBuildHasher.hash_one((&api.source, &api.class_name)))
    }
}

impl Pool {
    /// A value that was made under a theme is only given out under it.
    pub fn take(&self, shelf: Shelf, theme: Theme, rng: &mut Rng) -> Option<&Value> {
        let (value, own) = rng.choice(self.0.get(&shelf)?.iter())?;
        own.is_none_or(|own| own == theme).then_some(&**value)
    }

    pub fn add_seed(&mut self, id: TypeId, value: &Value, rng: &mut Rng) {
        self.add(Shelf::Type(id), value, None, rng);
    }

    /// Keeps the objects, at any depth, of a well-typed call that found something, and its result.
    pub fn add_case(&mut self, catalog: &Catalog, call: &Call, theme: Theme, result: &Value, rng: &mut Rng) {
        for (part, id) in call.parts().zip(catalog.call_types(call)) {
            self.add_objects(catalog, part, id, Some(theme), rng);
        }
        let Some(api) = catalog.api(&call.api) else { return };
        if matches!(result, Value::Object(object) if object.class.is_some()) {
            let is_made = |id: &&TypeId| matches!(&catalog.types[**id], Type::Object(_));
            let made = call.clone().into();
            if let Some(&id) = catalog.members(&api.returns).iter().find(is_made).filter(|&&id| catalog.fits(&made, id))
            {
                self.add(Shelf::Type(id), &made, Some(theme), rng);
            }
        } else if result.is_data() && !result.is_nullish() && !matches!(result, Value::Bool(_)) {
            self.add(Shelf::owner(api), result, None, rng);
            self.add(Shelf::Results, result, None, rng);
            self.add_objects(catalog, result, api.returns, None, rng);
        }
    }

    fn add_objects(&mut self, catalog: &Catalog, value: &Value, id: TypeId, theme: Option<Theme>, rng: &mut Rng) {
        if matches!(value, Value::Object(_) | Value::Call(_) | Value::After { .. }) && !value.needs_this() {
            let is_shape =
                |member: &&TypeId| matches!(catalog.types[**member], Type::Object(_)) && catalog.fits(value, **member);
            if let Some(&member) = catalog.members(&id).iter().find(is_shape) {
                self.add(Shelf::Type(member), value, theme, rng);
            }
        }
        if !matches!(value, Value::After { .. }) {
            for (child, id) in value.children().into_iter().zip(catalog.child_types(value, id)) {
                self.add_objects(catalog, child, id, theme, rng);
            }
        }
    }

    fn add(&mut self, shelf: Shelf, value: &Value, theme: Option<Theme>, rng: &mut Rng) {
        let stock = self.0.entry(shelf).or_default();
        if value.size() > LARGEST_VALUE || stock.iter().any(|(known, _)| **known == *value) {
            return;
        }
        let stock = Arc::make_mut(stock);
        if stock.len() == SHELF_SIZE {
            stock.swap_remove(rng.usize(..SHELF_SIZE));
        }
        stock.push((Arc::new(value.clone()), theme));
    }
}
