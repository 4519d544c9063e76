//! Discovery on the built-in QuickJS, as it is and with its realm changed to stand for other engines.

use std::collections::BTreeSet;
use std::fs;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use espalier_engine::{Confinement, DiscoveryError, Engine, Executor, Limits, Registration, discover};
use espalier_generate::description::{Builtin, EngineDescription, Holder, Key, Returns, Shape, Usage};

static QUICKJS: LazyLock<EngineDescription> = LazyLock::new(|| discover(&mut executor_after("")).unwrap());

const PRIMITIVES: [&str; 8] = ["any", "undefined", "null", "boolean", "number", "bigint", "string", "symbol"];

/// An executor whose scripts run `setup` when they evaluate the profile's `print`.
fn executor_after(setup: &str) -> Executor {
    let print = format!("(function () {{ {setup}; return (line) => fuzzilli('FUZZILLI_PRINT', line); }})()");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("profile.toml");
    fs::write(&path, format!("flags = ['--reprl']\nprint = '''{print}'''")).unwrap();
    let registration = Registration { profile: path.display().to_string(), ..Registration::quickjs() };
    Executor::new(&Engine::new(&registration, Confinement::Confined).unwrap(), Limits::default()).unwrap()
}

fn join<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn show(shape: &Shape) -> String {
    match shape {
        Shape::Type(name) => name.clone(),
        Shape::Integer { min, max } => format!("{min}..{max}"),
        Shape::Text(kind) => format!("<{kind}>"),
        Shape::Word(words) => format!("'{}'", words.join(" ")),
        Shape::Callback { parameters, returns } => format!("({}) => {}", parameters.join(", "), show(returns)),
        Shape::Iterable(element) => format!("Iterable<{}>", show(element)),
        Shape::List(element) => format!("List<{}>", show(element)),
        Shape::Dictionary(value) => format!("Dictionary<{}>", show(value)),
        Shape::Tuple(elements) => format!("[{}]", join(elements, ", ", show)),
        Shape::OneOf(shapes) => join(shapes, " | ", show),
        Shape::Record(members) => {
            let members = join(members, ", ", |member| {
                let (Key::Name(key) | Key::Symbol(key)) = &member.key;
                format!("{key}{}: {}", if member.required { "" } else { "?" }, show(&member.shape))
            });
            format!("{{{members}}}")
        }
        simple => format!("{simple:?}"),
    }
}

/// `usage(parameters) -> result`, with `;` before the first optional parameter.
fn signature(builtin: &Builtin) -> String {
    let (required, optional) = builtin.parameters.split_at(builtin.required);
    let optional = if optional.is_empty() { String::new() } else { format!("; {}", join(optional, ", ", show)) };
    let result = match &builtin.result {
        _ if !builtin.succeeds => "throws".into(),
        Returns::Type(name) => name.clone(),
        relative => format!("{relative:?}"),
    };
    let usage = match builtin.usage {
        Usage::Call => "",
        Usage::Construct => "new",
        Usage::Get => "get",
        Usage::Set => "set",
    };
    let rest = if builtin.variadic { "..." } else { "" };
    format!("{usage}({}{optional}{rest}) -> {result}", join(required, ", ", show))
}

/// Each line is a built-in's name, a space, and one of its signatures.
#[track_caller]
fn check(description: &EngineDescription, cases: &str) {
    let mut mismatches = Vec::new();
    for (name, expected) in cases.trim().lines().map(|case| case.trim().split_once(' ').unwrap()) {
        let found: Vec<_> = description.builtins.iter().filter(|builtin| builtin.name == name).map(signature).collect();
        if !found.iter().any(|signature| signature == expected) {
            mismatches.push(format!("{name}: expected {expected}, found {found:?}"));
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn scalars_have_their_ranges_and_languages() {
    check(
        &QUICKJS,
        "Math.max (Numeric; Numeric...) -> number
        Number.prototype.toFixed (0..100) -> string
        Number.prototype.toString (; 2..36) -> string
        String.prototype.repeat (0..32) -> string
        String.prototype.normalize (; 'NFC NFD NFKC NFKD') -> string
        DataView.prototype.setBigInt64 (0..4, bigint; boolean) -> undefined
        Object.hasOwn (Object, Key) -> boolean
        JSON.parse (<json>, (string, any, Object) => Any) -> any
        RegExp new(<pattern> | RegExp; <flags>) -> RegExp
        Uint8Array.fromHex (<hex>) -> Uint8Array
        decodeURI (<uri>) -> string
        Date.parse (Textual | <date>) -> number
        eval (Source) -> any
        AsyncFunction.prototype.constructor (; Source) -> AsyncFunction",
    );
}

#[test]
fn callbacks_and_containers_are_seen_through() {
    check(
        &QUICKJS,
        "Array.prototype.map ((any, number, Array) => Any; Any) -> Array
        Array.prototype.reduce ((any, any, number, Array) => Any, Any) -> any
        Array.prototype.sort (; (any, any) => Numeric) -> Receiver
        Iterator.prototype.flatMap ((any, number) => List<Any> | Iterator | Set) -> IteratorHelper
        Reflect.construct (Constructor, List<Any>; Constructor) -> Object
        Object.fromEntries (Iterable<[Key, Any]>) -> Object
        WeakMap new(; Iterable<[Object, Any]>) -> WeakMap
        Error new(Textual; {cause: Any}) -> Error
        ArrayBuffer new(16..16; {maxByteLength: 16..48}) -> ArrayBuffer
        Set.prototype.isSubsetOf ({size: 0..32, has: (any) => Any, keys: () => Iterator} | Map | Set) -> boolean",
    );
}

#[test]
fn results_and_usages_are_told_apart() {
    check(
        &QUICKJS,
        "Object.freeze (Any) -> FirstArgument
        Array.prototype.pop () -> any
        TypedArray.prototype.subarray (Numeric; Numeric) -> Receiver
        TypedArray.prototype.fill (Numeric; Numeric, Numeric) -> Receiver
        TypedArray.prototype.fill (bigint; Numeric, Numeric) -> Receiver
        Map.prototype.size get() -> number
        Object.prototype.__proto__ set(Object | null) -> undefined
        String.prototype[Symbol.iterator] () -> StringIterator
        Symbol new() -> throws",
    );
}

#[test]
fn classes_form_a_tree_that_covers_every_type_in_use() {
    let mut known = BTreeSet::from(PRIMITIVES);
    for class in &QUICKJS.classes {
        assert!(class.parent.as_deref().map_or(class.name == "Object", |parent| known.contains(parent)), "{class:?}");
        assert!(known.insert(&class.name), "{class:?}");
    }
    for builtin in &QUICKJS.builtins {
        if let Holder::Instance { of, .. } = &builtin.holder {
            assert!(known.contains(of.as_str()), "{builtin:?}");
        }
        if let Returns::Type(name) = &builtin.result {
            assert!(known.contains(name.as_str()), "{builtin:?}");
        }
    }
    let class = |name: &str| QUICKJS.classes.iter().find(|class| class.name == name).unwrap();
    assert_eq!(class("Generator").parent.as_deref(), Some("Iterator"));
    assert_eq!(class("BigInt64Array").parent.as_deref(), Some("TypedArray"));
    assert_eq!(class("BigInt64Array").element.as_deref(), Some("bigint"));
    assert_eq!(class("Map").yields.as_deref(), Some("Array"));
    assert_eq!(class("RegExp").own_keys, [("lastIndex".into(), "number".into())]);
}

#[test]
fn nearly_every_builtin_has_a_use_that_succeeds() {
    let failing: Vec<_> = QUICKJS.builtins.iter().filter(|builtin| !builtin.succeeds).map(|b| &b.name).collect();
    assert!(QUICKJS.builtins.len() > 700 && failing.len() < 10, "{failing:?}");
}

/// Also shows that no snippet is mistyped.
#[test]
fn quickjs_has_all_syntax_but_modules_natives_and_webassembly() {
    let (wasm, rest): (Vec<_>, Vec<_>) = QUICKJS.unsupported_syntax.iter().partition(|key| key.starts_with("wasm."));
    assert_eq!(rest, ["Program.sourceType.module", "V8IntrinsicIdentifier"]);
    assert!(wasm.iter().any(|key| *key == "wasm.core"));
}

#[test]
fn discovery_is_deterministic() {
    assert!(discover(&mut executor_after("")).unwrap() == *QUICKJS);
}

#[test]
fn builtins_that_no_standard_has_are_described() {
    let setup = "globalThis.Ring = class {
        #size;
        constructor(size) { this.#size = Math.trunc(size); if (!(this.#size >= 3 && this.#size <= 9)) throw 0; }
        get size() { return this.#size; }
        visit(visitor, { order = 'lower' } = {}) {
            if (order !== 'lower' && order !== 'upper') throw 0;
            return String(+visitor(this.#size, this));
        }
    }";
    check(
        &discover(&mut executor_after(setup)).unwrap(),
        "Ring new(3..9) -> Ring
        Ring.prototype.size get() -> number
        Ring.prototype.visit ((number, Ring) => Numeric; {order: 'upper lower'}) -> string",
    );
}

#[test]
fn an_engine_with_an_old_library_is_described() {
    let setup = "for (const name of ['Proxy', 'Reflect', 'Symbol', 'Map', 'Set', 'Promise']) delete globalThis[name]";
    let description = discover(&mut executor_after(setup)).unwrap();
    assert!(!description.globals.contains("Proxy"));
    check(
        &description,
        "Function.prototype.apply (Any; List<Any>) -> any
        Object.defineProperty (Object, Textual, \
            {enumerable?: boolean, configurable?: boolean, value?: Any, writable?: boolean} | \
            {get?: () => Any, enumerable?: boolean, configurable?: boolean, set?: () => Any}) -> FirstArgument",
    );
}

#[test]
fn builtins_that_crash_are_listed_and_forbidden_ones_are_not() {
    let setup = "globalThis.always = () => fuzzilli('FUZZILLI_CRASH', 0);
        globalThis.rarely = (value) => typeof value === 'symbol' && always();
        globalThis.quit = globalThis.alias = () => always()";
    let description = discover(&mut executor_after(setup)).unwrap();
    check(&description, "always () -> throws\n rarely (Any) -> throws");
    let (added, others): (Vec<_>, Vec<_>) =
        description.builtins.into_iter().partition(|builtin| ["always", "rarely"].contains(&builtin.name.as_str()));
    assert!(added.len() == 2 && others == QUICKJS.builtins);
    assert!(["fuzzilli", "quit", "alias"].iter().all(|name| !description.globals.contains(*name)));
}

#[test]
fn an_interrupt_gives_no_partial_description() {
    let mut executor = executor_after("globalThis.spin = () => { for (;;); }");
    executor.set_interrupt(Arc::new(AtomicBool::new(true)));
    assert!(matches!(discover(&mut executor), Err(DiscoveryError::Interrupted)));
}

#[test]
fn a_print_that_does_not_work_is_named() {
    let message = discover(&mut executor_after("missing()")).unwrap_err().to_string();
    assert!(message.contains("`print`") && message.contains("missing is not defined"), "{message}");
}
