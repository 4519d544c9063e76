//! WebAssembly, on an old and a new V8.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use espalier_ast::print;
use espalier_engine::{Engine, Executor, Limits, Outcome, Registration, discover};
use espalier_generate::{Config, Generator, Model};
use espalier_sandbox::Confinement;

const NODE_24: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/tools/node_modules/node-24/bin/node");
const PROGRAMS: u64 = 300;
/// An idiom that says how far a module got.
const REPORTER: &str = r#"
    const bytes = Uint8Array.from($wasm.match(/../g), (byte) => "0x" + byte);
    if (WebAssembly.validate(bytes)) print("valid");
    let called;
    const { a, b } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { js: { f() { called = 1; return $wasmResult; } } }).exports;
    print("started");
    try { $wasmCall(a); print("returned"); $wasmCall(b); } catch (error) {}
    if (called) print("called back");"#;

#[test]
fn modules_are_valid_and_call_back() {
    let new = Registration::stock("node", Path::new(NODE_24), Vec::new(), None).unwrap();
    for registration in [Registration::node().unwrap(), new] {
        let engine = Engine::new(&registration, Confinement::Confined).unwrap();
        let mut executor = Executor::new(&engine, Limits::default()).unwrap();
        let description = discover(&mut executor).unwrap();
        // How each program of one statement or idiom ended, and what it printed.
        let mut run = |settings: &str| -> Vec<(Outcome, String)> {
            let config = format!("program = {{ idiom_share = 1, size = 50 }}\n{settings}");
            let model = Model::new(&Config::parse(&config).unwrap(), &description).unwrap();
            let mut generator = Generator::new(Arc::new(model));
            let one = |seed| {
                let source = print(&generator.generate(seed).tree);
                let execution = executor.run(&source, Duration::from_secs(1)).unwrap();
                (execution.outcome.clone(), execution.stdout())
            };
            (0..PROGRAMS).map(one).collect()
        };

        let reports = run(&format!("idioms = {{ '*' = 0, report = 1 }}\nidiom_files.report = '''{REPORTER}'''"));
        let [valid, started, returned, called_back] = ["valid", "started", "returned", "called back"]
            .map(|word| reports.iter().filter(|(_, output)| output.contains(word)).count() as f64 / PROGRAMS as f64);
        let shares = format!("{valid} {started} {returned} {called_back}");
        assert!(valid == 1.0 && started > 0.9 && returned > 0.3 && called_back > 0.15, "{shares}");

        let ran =
            run("idioms = { '*' = 0, 'wasm/*' = 1 }").iter().filter(|(outcome, _)| *outcome == Outcome::Ok).count();
        assert!(ran as u64 > PROGRAMS * 3 / 4, "{ran} of {PROGRAMS}");
    }
}
