//! From an edge to its function, file and line.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::{fmt, io};

use iced_x86::{Mnemonic, OpKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::elf::Function;
use super::symbols::Symbols;
use super::{Code, Place};
use crate::EdgeSet;

/// How many edges are looked at to say what a build allows.
const DETAIL_SAMPLE: usize = 200;

/// Names an engine's edges.
pub struct SourceMap<'a> {
    symbols: Symbols<'a>,
    /// For each edge, 0 where it has none.
    addresses: Vec<u32>,
    detail: Detail,
    /// The top of the source tree, with its last `/`, where the build names files from a folder below it.
    top: Option<String>,
}

/// What a build allows. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "BuildDetail")]
pub enum Detail {
    Addresses,
    Functions,
    Lines,
}

impl<'a> SourceMap<'a> {
    pub(crate) fn new(code: &'a Code) -> io::Result<Self> {
        let mut addresses = vec![0; code.edges.iter().max().map_or(0, |&last| last as usize + 1)];
        for (&address, &edge) in code.addresses.iter().zip(&code.edges) {
            addresses[edge as usize] = address;
        }
        let map = Self { symbols: Symbols::new(&code.binary)?, addresses, detail: Detail::Lines, top: None };
        Ok(Self { detail: map.sample_detail(), top: map.find_top(&code.binary.path), ..map })
    }

    pub fn detail(&self) -> Detail {
        self.detail
    }

    /// Every edge that has an address, ascending.
    pub fn edges(&self) -> impl Iterator<Item = u32> {
        (0..self.addresses.len() as u32).filter(|&edge| self.address(edge).is_some())
    }

    /// In the binary, as `objdump` shows it.
    pub fn address(&self, edge: u32) -> Option<u64> {
        self.addresses.get(edge as usize).filter(|&&address| address != 0).map(|&address| address.into())
    }

    /// Without its parameters. Code that was inlined belongs to the function that it was inlined into.
    pub fn function(&self, edge: u32) -> Option<&str> {
        self.symbols.name(self.address(edge)?)
    }

    /// Where the code that the edge leads to begins. For inlined code, the line that was inlined.
    pub fn place(&self, edge: u32) -> Option<Place<'_>> {
        // Node.js, for one, has lines for a few of its libraries and none for the engine.
        let address = self.address(edge).filter(|_| self.detail == Detail::Lines)?;
        let function = self.symbols.function(address)?;
        let first = past_mark(function, function.offset_of(address)?);
        // Code that a compiler has merged or made up has no line, so the next instructions are asked too.
        let place =
            function.instructions(first).take(8).find_map(|instruction| self.symbols.place(instruction.ip()))?;
        let below_top = self.top.as_ref().and_then(|top| place.file.strip_prefix(top));
        Some(Place { file: below_top.unwrap_or(place.file), ..place })
    }

    /// The edges of the functions that hold these edges, and of those that call or jump to one of them directly.
    pub fn around(&self, edges: &EdgeSet) -> EdgeSet {
        let function = |edge| self.symbols.function(self.address(edge)?);
        let holders: HashSet<u64> = edges.iter().filter_map(function).map(|it| it.address.into()).collect();
        let mut verdicts = HashMap::new();
        let mut is_near = |function: &Function| {
            *verdicts.entry(function.address).or_insert_with(|| {
                holders.contains(&function.address.into())
                    || function.instructions(0).any(|instruction| {
                        instruction.op0_kind() == OpKind::NearBranch64
                            && holders.contains(&instruction.near_branch_target())
                    })
            })
        };
        self.edges().filter(|&edge| function(edge).is_some_and(&mut is_near)).collect()
    }

    /// Such a build still names a precompiled header's files in full, which would give one file two names.
    fn find_top(&self, binary: &Path) -> Option<String> {
        let levels_up =
            |file: &str| file.split('/').filter(|&part| part != ".").take_while(|&part| part == "..").count();
        let levels = self.sample().filter_map(|edge| Some(levels_up(self.place(edge)?.file))).max()?;
        let top = binary.parent()?.ancestors().nth(levels).filter(|_| levels > 0)?;
        top.join("").into_os_string().into_string().ok()
    }

    fn sample(&self) -> impl Iterator<Item = u32> {
        self.edges().step_by(self.addresses.len().div_ceil(DETAIL_SAMPLE))
    }

    fn sample_detail(&self) -> Detail {
        let sample: Vec<_> = self.sample().collect();
        let mostly = |test: &dyn Fn(u32) -> bool| sample.iter().filter(|&&edge| test(edge)).count() > sample.len() / 2;
        if mostly(&|edge| self.place(edge).is_some()) {
            Detail::Lines
        } else if mostly(&|edge| self.address(edge).and_then(|it| self.symbols.function(it)?.symbol).is_some()) {
            Detail::Functions
        } else {
            Detail::Addresses
        }
    }
}

/// The built-in engine's marks have the line of their branch. What matters is where each side of it goes.
fn past_mark(function: &Function, offset: usize) -> usize {
    let mut rest = function.instructions(offset);
    let (Some(mark), Some(next)) = (rest.next(), rest.next()) else { return offset };
    if mark.code() != iced_x86::Code::Mov_rm8_imm8 || !mark.is_ip_rel_memory_operand() {
        return offset;
    }
    function.target_of(&next).filter(|_| next.mnemonic() == Mnemonic::Jmp).unwrap_or(offset + mark.len())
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
