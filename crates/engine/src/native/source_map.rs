//! From an edge to its function, file and line.

use std::cell::OnceCell;
use std::{fmt, io};

use addr2line::Context;
use cpp_demangle::{DemangleOptions, Symbol};
use gimli::{Dwarf, EndianSlice, LittleEndian};
use iced_x86::Mnemonic;
use object::{Object, ObjectSection};
use serde::{Deserialize, Serialize};

use super::Code;
use super::blocks::{inside, instructions, target};
use super::elf::Function;

/// How many edges are looked at to say what a build allows.
const DETAIL_SAMPLE: usize = 200;

/// Names an engine's edges. It reads the debug information only as far as it is asked about.
pub struct SourceMap<'a> {
    functions: Vec<Function<'a>>,
    names: Vec<OnceCell<String>>,
    /// For each edge, 0 where it has none.
    addresses: Vec<u32>,
    dwarf: Option<Context<EndianSlice<'a, LittleEndian>>>,
    detail: Detail,
}

/// What a build allows. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Addresses,
    Functions,
    Lines,
}

/// A line of the engine's source. For inlined code it is the line that was inlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    /// As the compiler recorded it.
    pub file: &'a str,
    pub line: u32,
}

impl<'a> SourceMap<'a> {
    pub(crate) fn new(code: &'a Code) -> io::Result<Self> {
        let elf = code.binary.elf()?;
        let dwarf = Dwarf::load(|id| {
            let data = elf.section_by_name(id.name()).and_then(|section| section.data().ok());
            io::Result::Ok(EndianSlice::new(data.unwrap_or_default(), LittleEndian))
        })?;
        let mut addresses = vec![0; code.edges.iter().max().map_or(0, |&last| last as usize + 1)];
        for (&address, &edge) in code.addresses.iter().zip(&code.edges) {
            addresses[edge as usize] = address;
        }
        let functions = code.binary.functions()?;
        let names = vec![OnceCell::new(); functions.len()];
        let mut map =
            Self { functions, names, addresses, dwarf: Context::from_dwarf(dwarf).ok(), detail: Detail::Lines };
        map.detail = map.sample_detail();
        if map.detail < Detail::Lines {
            // Node.js, for one, has lines for a few of its libraries and none for the engine.
            map.dwarf = None;
        }
        Ok(map)
    }

    pub fn detail(&self) -> Detail {
        self.detail
    }

    /// Every edge that has an address, ascending.
    pub fn edges(&self) -> impl Iterator<Item = u32> {
        (0..self.addresses.len() as u32).filter(|&edge| self.address(edge).is_some())
    }

    /// In the binary, as `objdump` shows it.
    pub fn address(&self, edge: u32) -> Option<u32> {
        self.addresses.get(edge as usize).copied().filter(|&address| address != 0)
    }

    /// The function that was compiled, not one that was inlined into it. Overloads have one name, as they have no
    /// parameters here. One without a symbol is named by its address: `fn_1a2b30`.
    pub fn function(&self, edge: u32) -> Option<&str> {
        let index = self.function_index(edge)?;
        let Function { address, symbol, .. } = self.functions[index];
        Some(self.names[index].get_or_init(|| symbol.map_or_else(|| format!("fn_{address:x}"), demangle)))
    }

    /// Where the code that the edge leads to begins.
    pub fn place(&self, edge: u32) -> Option<Place<'_>> {
        let dwarf = self.dwarf.as_ref()?;
        let function = &self.functions[self.function_index(edge)?];
        let address = self.address(edge)?.into();
        let first = past_mark(function, inside(function, address)?);
        // Code that a compiler has merged or made up has no line, so the next instructions are asked too.
        instructions(function, first).take(8).find_map(|instruction| {
            let location = dwarf.find_location(instruction.ip()).ok()??;
            Some(Place { file: location.file?, line: location.line.filter(|&line| line > 0)? })
        })
    }

    fn function_index(&self, edge: u32) -> Option<usize> {
        let address = self.address(edge)?;
        self.functions.partition_point(|function| function.address <= address).checked_sub(1)
    }

    fn sample_detail(&self) -> Detail {
        let sample: Vec<_> = self.edges().step_by(self.addresses.len().div_ceil(DETAIL_SAMPLE)).collect();
        let mostly = |test: &dyn Fn(u32) -> bool| sample.iter().filter(|&&edge| test(edge)).count() > sample.len() / 2;
        if mostly(&|edge| self.place(edge).is_some()) {
            Detail::Lines
        } else if mostly(&|edge| self.function_index(edge).is_some_and(|it| self.functions[it].symbol.is_some())) {
            Detail::Functions
        } else {
            Detail::Addresses
        }
    }
}

/// The built-in engine's marks have the line of their branch. What matters is where each side of it goes.
fn past_mark(function: &Function, offset: usize) -> usize {
    let mut rest = instructions(function, offset);
    let (Some(mark), Some(next)) = (rest.next(), rest.next()) else { return offset };
    if mark.code() != iced_x86::Code::Mov_rm8_imm8 || !mark.is_ip_rel_memory_operand() {
        return offset;
    }
    target(function, &next).filter(|_| next.mnemonic() == Mnemonic::Jmp).unwrap_or(offset + mark.len())
}

fn demangle(symbol: &str) -> String {
    // A compiler's pieces and copies of a function, such as `.cold` and `.isra.0`, are still that function.
    let symbol = symbol.split('.').next().filter(|it| !it.is_empty()).unwrap_or(symbol);
    let options = DemangleOptions::new().no_params().no_return_type();
    let parsed = symbol.starts_with("_Z").then(|| Symbol::new(symbol).ok()).flatten();
    parsed.and_then(|parsed| parsed.demangle_with_options(&options).ok()).unwrap_or_else(|| symbol.to_owned())
}

impl fmt::Display for Detail {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Lines => "this build has line tables, so coverage is by function, file and line",
            Self::Functions => {
                "this build has symbols but no line tables, so coverage is by function, and not by file or line"
            }
            Self::Addresses => {
                "this build is stripped, so only the functions that it exports have names, and there are no files \
                 or lines"
            }
        })
    }
}
