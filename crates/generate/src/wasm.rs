//! Valid WebAssembly modules. All have the same imports and exports, so that idioms can name them.

use arbitrary::Unstructured;
use fastrand::Rng;
use wasm_encoder::{
    CodeSection, ConstExpr, EntityType, ExportKind, ExportSection, Function, FunctionSection, GlobalSection,
    GlobalType, ImportSection, MemorySection, MemoryType, RefType, TableSection, TableType, TypeSection, ValType,
};
use wasm_smith::{InstructionKind, InstructionKinds};

use crate::knowledge::{Type, Want};
use crate::weights::{Weights, choices};

const EXPORTED_FUNCTIONS: [&str; 2] = ["a", "b"];
/// The calls and turns of loops after which an instance traps, so that none runs for ever.
const FUEL: u32 = 2000;
/// The random bytes that one module is made from.
const ENTROPY: usize = 4096;
const PAGE_BYTES: u64 = 1 << 16;
const MOST_PAGES: u64 = 4;

choices! {
    /// What a module may use. Each draws a few of these, and has `core` in any case.
    pub enum WasmPart {
        /// WebAssembly 2.0 without vectors.
        Core = "core": 4.0,
        Simd = "simd": 3.0,
        RelaxedSimd = "relaxed_simd": 0.5,
        Gc = "gc": 4.0,
        Exceptions = "exceptions": 2.0,
        TailCalls = "tail_calls": 1.0,
        Memory64 = "memory64": 1.0,
        MultiMemory = "multi_memory": 0.5,
        Threads = "threads": 1.0,
        ExtendedConst = "extended_const": 0.3,
        WideArithmetic = "wide_arithmetic": 0.3,
    }
}

/// A module, and what JavaScript must know to use it.
pub struct Module {
    pub bytes: Vec<u8>,
    /// Of each exported function.
    pub parameters: Vec<Want>,
    /// What the imported function must return.
    pub import_result: Want,
}

/// None where the engine has no WebAssembly, or `wasm-smith` gives up.
pub fn module(rng: &mut Rng, weights: &Weights<WasmPart>) -> Option<Module> {
    let parts: Vec<WasmPart> = (0..rng.usize(1..=3)).map(|_| weights.draw(rng)).collect::<Option<_>>()?;
    // A call is made only where its arguments happen to be on the stack, so the import takes few.
    let (imported, exported) = (Signature::draw(rng, 1, 1), Signature::draw(rng, 3, 2));
    let shape = shape(&parts, &imported, &exported);
    let config = wasm_smith::Config { module_shape: Some(shape), ..config(rng, &parts, weights) };
    let mut entropy = [0; ENTROPY];
    rng.fill(&mut entropy);
    let mut module = wasm_smith::Module::new(config, &mut Unstructured::new(&entropy)).ok()?;
    module.ensure_termination(FUEL).ok()?;
    Some(Module {
        bytes: module.to_bytes(),
        parameters: exported.parameters.iter().map(want).collect(),
        import_result: imported.results.first().map_or(Want::Any, want),
    })
}

/// Of types that JavaScript can pass.
struct Signature {
    parameters: Vec<ValType>,
    results: Vec<ValType>,
}

impl Signature {
    fn draw(rng: &mut Rng, usual_parameters: usize, most_results: usize) -> Self {
        const TYPES: [ValType; 6] =
            [ValType::I32, ValType::I32, ValType::I64, ValType::F32, ValType::F64, ValType::EXTERNREF];
        // Parameters that do not fit in registers take other paths.
        let most_parameters = if rng.u8(..10) == 0 { 12 } else { usual_parameters };
        let [parameters, results] = [most_parameters, most_results]
            .map(|most| (0..rng.usize(..=most)).filter_map(|_| rng.choice(TYPES)).collect());
        Self { parameters, results }
    }
}

fn want(of: &ValType) -> Want {
    match of {
        ValType::I64 => Want::Type(Type::BIGINT),
        ValType::Ref(_) => Want::Any,
        _ => Want::Numeric,
    }
}

/// The outline of a module, which imports `js.f` and exports the functions, a `memory`, a `table` and a `global`.
fn shape(parts: &[WasmPart], imported: &Signature, exported: &Signature) -> Vec<u8> {
    let mut types = TypeSection::new();
    for Signature { parameters, results } in [imported, exported] {
        types.ty().function(parameters.clone(), results.clone());
    }
    let (mut functions, mut exports, mut code) = (FunctionSection::new(), ExportSection::new(), CodeSection::new());
    let mut body = Function::new([]);
    body.instructions().unreachable().end();
    for (name, index) in EXPORTED_FUNCTIONS.into_iter().zip(1..) {
        functions.function(1);
        code.function(&body);
        exports.export(name, ExportKind::Func, index);
    }
    for (name, kind) in [("memory", ExportKind::Memory), ("table", ExportKind::Table), ("global", ExportKind::Global)] {
        exports.export(name, kind, 0);
    }
    let (memory64, shared) = (parts.contains(&WasmPart::Memory64), parts.contains(&WasmPart::Threads));
    let memory = MemoryType { minimum: 1, maximum: Some(MOST_PAGES), memory64, shared, page_size_log2: None };
    let table = TableType { element_type: RefType::FUNCREF, table64: false, minimum: 8, maximum: None, shared: false };
    let global = GlobalType { val_type: ValType::I32, mutable: true, shared: false };

    let mut module = wasm_encoder::Module::new();
    module
        .section(&types)
        .section(ImportSection::new().import("js", "f", EntityType::Function(0)))
        .section(&functions)
        .section(TableSection::new().table(table))
        .section(MemorySection::new().memory(memory))
        .section(GlobalSection::new().global(global, &ConstExpr::i32_const(0)))
        .section(&exports)
        .section(&code);
    module.finish()
}

fn config(rng: &mut Rng, parts: &[WasmPart], weights: &Weights<WasmPart>) -> wasm_smith::Config {
    let has = |part| parts.contains(&part);
    let relaxed_simd = has(WasmPart::RelaxedSimd) && weights.allows(WasmPart::Simd);
    // Code that cannot trap lacks many instructions. A module that can may fail to start over its segments.
    let disallow_traps = rng.u8(..5) < 2;
    let segments = if disallow_traps || rng.u8(..8) == 0 { 2 } else { 0 };
    wasm_smith::Config {
        simd_enabled: has(WasmPart::Simd) || relaxed_simd,
        relaxed_simd_enabled: relaxed_simd,
        gc_enabled: has(WasmPart::Gc),
        exceptions_enabled: has(WasmPart::Exceptions),
        tail_call_enabled: has(WasmPart::TailCalls),
        memory64_enabled: has(WasmPart::Memory64),
        threads_enabled: has(WasmPart::Threads),
        extended_const_enabled: has(WasmPart::ExtendedConst),
        wide_arithmetic_enabled: has(WasmPart::WideArithmetic),
        compact_imports_enabled: false,
        allowed_instructions: instructions(rng, parts),
        disallow_traps,
        allow_start_export: false,
        max_instructions: rng.usize(20..150),
        max_types: if has(WasmPart::Gc) { 8 } else { 3 },
        max_funcs: 3,
        max_globals: 3,
        max_tags: 2,
        max_tables: 1,
        max_memories: 1 + usize::from(has(WasmPart::MultiMemory)),
        max_data_segments: segments,
        max_element_segments: segments,
        max_elements: 4,
        max_table_elements: 16,
        max_memory32_bytes: MOST_PAGES * PAGE_BYTES,
        max_memory64_bytes: (MOST_PAGES * PAGE_BYTES).into(),
        const_expr_fuel: 8,
        limit_arrays_in_const_exprs: true,
        ..wasm_smith::Config::default()
    }
}

/// There are hundreds of numeric instructions and few others, so each module does without some kinds.
fn instructions(rng: &mut Rng, parts: &[WasmPart]) -> InstructionKinds {
    use InstructionKind::*;
    let mut kinds = vec![Control, Variable, Parametric, Reference, Aggregate, Vector];
    kinds.extend([Numeric, NumericInt, Memory, Table].into_iter().filter(|_| rng.bool()));
    kinds.extend(parts.contains(&WasmPart::Threads).then_some(Memory));
    InstructionKinds::new(&kinds)
}
