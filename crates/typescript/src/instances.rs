//! fast-fuzz's `fuzzInstances.json`: objects by file and type, read as seeds and written from the cases.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::catalog::{Api, Catalog, Form, ObjectType, Type, TypeId};
use crate::files;
use crate::input::Pool;
use crate::project::Project;
use crate::value::{Call, Object, THIS, UNDEFINED, Value};

const FILE: &str = "fuzzInstances.json";
const MOST_INSTANCES: usize = 20;

type Instances = BTreeMap<String, BTreeMap<String, Listed>>;

#[derive(Default, Serialize, Deserialize)]
struct Listed {
    instances: Vec<Value>,
}

/// The paths in the file may be another machine's, so types are found by name.
pub fn read(project: &Project, rng: &mut Rng) -> Result<Pool> {
    let catalog = &project.catalog;
    let instances: Instances = files::read_json(&project.root.join(FILE))?.unwrap_or_default();
    let mut pool = Pool::default();
    for (name, listed) in instances.values().flatten() {
        let named = (0..catalog.types.len())
            .filter(|&id| matches!(&catalog.types[id], Type::Object(shape) if shape.name == *name));
        for id in named {
            for seed in listed
                .instances
                .iter()
                .map(|instance| recipe(catalog, instance, id))
                .filter(|seed| catalog.fits(seed, id))
            {
                pool.add_seed(id, &seed, rng);
            }
        }
    }
    Ok(pool)
}

/// A way to make a listed value: where its type is a class, a constructor and then assignments.
fn recipe(catalog: &Catalog, value: &Value, id: TypeId) -> Value {
    let class = catalog.members(&id).iter().find_map(|&member| match (&catalog.types[member], value) {
        (Type::Object(shape), Value::Object(object)) if !shape.literal || object.class.is_some() => {
            construct(catalog, object, shape)
        }
        _ => None,
    });
    class.unwrap_or_else(|| {
        let mut copy = value.clone();
        for (child, id) in copy.children_mut().into_iter().zip(catalog.child_types(value, id)) {
            *child = recipe(catalog, child, id);
        }
        copy
    })
}

fn construct(catalog: &Catalog, object: &Object, shape: &ObjectType) -> Option<Value> {
    let name = object.class.as_ref().unwrap_or(&shape.name);
    let mut makers = shape.makers.iter().map(|&id| &catalog.apis[id]);
    let constructor = makers.find(|api| api.form == Form::Constructor && api.class_name.as_ref() == Some(name))?;
    let Type::Object(shape) = &catalog.types[constructor.returns] else { return None };
    let property = |name: &str, id| object.get(name).map(|value| recipe(catalog, value, id));
    let parameters = constructor.parameters.iter().filter(|slot| !slot.rest);
    let args = parameters.map(|slot| property(&slot.name, slot.r#type).unwrap_or(UNDEFINED)).collect();
    let made = Call { api: constructor.key.clone(), receiver: None, args }.into();
    let steps: Vec<Value> = shape
        .fields
        .iter()
        .filter_map(|&id| {
            let field = &catalog.apis[id];
            let value = property(&field.name, field.parameters[0].r#type)
                .filter(|value| catalog.fits(value, field.parameters[0].r#type))?;
            Some(Call { api: field.key.clone(), receiver: Some(THIS), args: vec![value] }.into())
        })
        .collect();
    Some(Value::after(made, steps))
}

/// Users edit the file, so one that exists is replaced only with `force`.
pub fn write(project: &Project, cases: &[Case], force: bool) -> Result<()> {
    let (catalog, path) = (&project.catalog, project.root.join(FILE));
    if !force && Path::exists(&path) {
        return Ok(());
    }
    let mut instances = Instances::new();
    for case in cases.iter().filter(|case| !case.loose) {
        let (Some(api), Some(outcome)) = (catalog.api(&case.call.api), &case.outcome) else { continue };
        let receiver = case.call.receiver.as_ref().map(|_| &outcome.before.receiver);
        for (value, id) in receiver.into_iter().chain(&outcome.before.args).zip(catalog.call_types(&case.call)) {
            let Value::Object(object) = value else { continue };
            let name = match (&object.class, catalog.narrow(value, id)) {
                (Some(class), _) => class,
                (None, Some(Type::Object(shape))) if !shape.name.starts_with(char::is_lowercase) => &shape.name,
                _ => continue,
            };
            let is_member = |other: &&Api| other.class_name.as_ref() == Some(name) && !other.source.is_empty();
            let home = catalog.apis.iter().find(is_member).unwrap_or(api);
            let listed =
                instances.entry(catalog.file(&home.source).built.clone()).or_default().entry(name.clone()).or_default();
            let instance = Value::object(object.fields.clone());
            if listed.instances.len() < MOST_INSTANCES && !listed.instances.contains(&instance) {
                listed.instances.push(instance);
            }
        }
    }
    files::write_json(&path, &instances)
}
