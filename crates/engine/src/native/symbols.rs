//! From an address to its function, file and line.

use std::cell::OnceCell;
use std::{io, iter};

use addr2line::{Context, Location};
use cpp_demangle::{DemangleOptions, Symbol};
use gimli::{Dwarf, EndianSlice, LittleEndian};
use object::{Object, ObjectSection};

use super::elf::{Binary, Function};

/// Reads a binary's debug information only as far as it is asked about.
pub(crate) struct Symbols<'a> {
    functions: Vec<(Function<'a>, OnceCell<String>)>,
    dwarf: Option<Context<EndianSlice<'a, LittleEndian>>>,
}

/// A line of the engine's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// As the compiler recorded it.
    pub file: &'a str,
    pub line: u32,
}

/// A function that is running at some address.
pub(crate) struct Frame {
    pub function: String,
    /// `file:line`.
    pub place: Option<String>,
}

impl<'a> Symbols<'a> {
    pub(crate) fn new(binary: &'a Binary) -> io::Result<Self> {
        let elf = binary.elf()?;
        let dwarf = Dwarf::load(|id| {
            let data = elf.section_by_name(id.name()).and_then(|section| section.data().ok());
            io::Result::Ok(EndianSlice::new(data.unwrap_or_default(), LittleEndian))
        })?;
        let functions = binary.functions()?.into_iter().zip(iter::repeat_with(OnceCell::new)).collect();
        Ok(Self { functions, dwarf: Context::from_dwarf(dwarf).ok() })
    }

    /// The function that was compiled, not one that was inlined into it. Overloads have one name, as it has no
    /// parameters. One without a symbol is named by its address: `fn_1a2b30`.
    pub(crate) fn name(&self, address: u64) -> Option<&str> {
        let (Function { address, symbol, .. }, name) = self.entry(address)?;
        Some(name.get_or_init(|| symbol.map_or_else(|| format!("fn_{address:x}"), demangle)))
    }

    /// For inlined code, the line that was inlined.
    pub(crate) fn place(&self, address: u64) -> Option<Place<'_>> {
        let Location { file, line, .. } = self.dwarf.as_ref()?.find_location(address).ok()??;
        Some(Place { file: file?, line: line.filter(|&line| line > 0)? })
    }

    /// The functions that were inlined at an address, innermost first, and then the one that was compiled.
    pub(crate) fn frames(&self, address: u64) -> Vec<Frame> {
        let mut found = self.dwarf.as_ref().and_then(|dwarf| dwarf.find_frames(address).skip_all_loads().ok());
        let described = iter::from_fn(|| found.as_mut()?.next().ok()?).filter_map(|frame| {
            let place = frame.location.and_then(|place| Some(format!("{}:{}", place.file?, place.line?)));
            Some(Frame { function: demangle(&frame.function?.raw_name().ok()?), place })
        });
        let mut frames: Vec<_> = described.collect();
        // The symbol has the namespace, which brief debug information leaves out.
        if let Some(function) = self.name(address) {
            let place = frames.pop().and_then(|outermost| outermost.place);
            frames.push(Frame { function: function.to_owned(), place });
        }
        frames
    }

    pub(super) fn function(&self, address: u64) -> Option<&Function<'a>> {
        self.entry(address).map(|(function, _)| function)
    }

    fn entry(&self, address: u64) -> Option<&(Function<'a>, OnceCell<String>)> {
        let after = self.functions.partition_point(|(function, _)| u64::from(function.address) <= address);
        self.functions[..after].last().filter(|(function, _)| function.offset_of(address).is_some())
    }
}

fn demangle(symbol: &str) -> String {
    // A compiler's pieces and copies of a function, such as `.cold` and `.isra.0`, are still that function.
    let symbol = symbol.split('.').next().filter(|it| !it.is_empty()).unwrap_or(symbol);
    let options = DemangleOptions::new().no_params().no_return_type();
    let parsed = symbol.starts_with("_Z").then(|| Symbol::new(symbol).ok()).flatten();
    parsed.and_then(|parsed| parsed.demangle_with_options(&options).ok()).unwrap_or_else(|| symbol.to_owned())
}
