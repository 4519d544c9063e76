//! What an ELF file says about its functions.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use gimli::{BaseAddresses, CieOrFde, EhFrame, LittleEndian, UnwindSection};
use iced_x86::{Decoder, DecoderOptions, Instruction, OpKind};
use memmap2::Mmap;
use object::read::elf::{ElfFile64, ProgramHeader};
use object::{Architecture, Endianness, Object, ObjectSection, ObjectSegment, ObjectSymbol, SymbolKind};

pub(super) type Elf<'a> = ElfFile64<'a, Endianness>;

/// An x86-64 executable or shared library.
pub(crate) struct Binary {
    pub(super) path: PathBuf,
    bytes: Mmap,
}

pub(super) struct Function<'a> {
    pub address: u32,
    pub code: &'a [u8],
    /// Mangled.
    pub symbol: Option<&'a str>,
}

impl<'a> Function<'a> {
    pub(super) fn instructions(&self, offset: usize) -> impl Iterator<Item = Instruction> + use<'a> {
        let address = u64::from(self.address) + offset as u64;
        Decoder::with_ip(64, &self.code[offset..], address, DecoderOptions::NONE).into_iter()
    }

    /// `None` for an address outside the function.
    pub(super) fn offset_of(&self, address: u64) -> Option<usize> {
        Some(address.checked_sub(self.address.into())? as usize).filter(|&offset| offset < self.code.len())
    }

    /// The offset that a direct jump within the function leads to.
    pub(super) fn target_of(&self, instruction: &Instruction) -> Option<usize> {
        (instruction.op0_kind() == OpKind::NearBranch64).then(|| self.offset_of(instruction.near_branch_target()))?
    }
}

impl Binary {
    /// Its errors say what the file is instead.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        // SAFETY: the file is only read. Linkers and package managers replace a binary and do not write to it.
        let binary = Self { bytes: unsafe { Mmap::map(&File::open(path)?)? }, path: path.into() };
        let problem = match binary.elf() {
            Ok(elf) if elf.architecture() == Architecture::X86_64 => return Ok(binary),
            _ if binary.bytes.starts_with(b"#!") => {
                "it is a script. Name the binary that it starts: for Node.js, `node -p process.execPath` prints it"
            }
            _ if binary.bytes.starts_with(b"\x7fELF") => {
                "it is damaged or not for x86-64, the only processor supported"
            }
            _ => "it is not a Linux executable. Only x86-64 ELF files are supported",
        };
        Err(io::Error::other(problem))
    }

    pub(crate) fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(&self.bytes, text.as_bytes()).is_some()
    }

    /// Whether the GNU loader starts it, and so would preload a library into it.
    pub(crate) fn uses_glibc(&self) -> io::Result<bool> {
        let elf = self.elf()?;
        let loader = elf.elf_program_headers().iter().find_map(|it| it.interpreter(elf.endian(), elf.data()).ok()?);
        Ok(loader.is_some_and(|loader| loader.ends_with(b"ld-linux-x86-64.so.2")))
    }

    pub(super) fn elf(&self) -> io::Result<Elf<'_>> {
        Elf::parse(&*self.bytes).map_err(io::Error::other)
    }

    /// By ascending address, without overlaps. The unwind tables give those that have no symbol.
    pub(super) fn functions(&self) -> io::Result<Vec<Function<'_>>> {
        let elf = self.elf()?;
        let named = elf.symbols().chain(elf.dynamic_symbols()).filter(|symbol| symbol.kind() == SymbolKind::Text);
        let named = named.map(|symbol| (symbol.address(), symbol.size(), symbol.name().ok()));
        let unnamed = unwind_ranges(&elf).into_iter().map(|(address, size)| (address, size, None));
        let mut ranges: Vec<_> = named.chain(unnamed).filter(|&(_, size, _)| size > 0).collect();
        ranges.sort_by_key(|&(address, ..)| address);

        let mut end = 0;
        let functions = ranges.into_iter().filter_map(|(address, size, symbol)| {
            let code = elf.segments().find_map(|segment| segment.data_range(address, size).ok()?)?;
            (address >= end).then(|| end = address + size)?;
            u32::try_from(end).ok()?;
            Some(Function { address: address as u32, code, symbol })
        });
        Ok(functions.collect())
    }
}

/// The address and size of each function in `.eh_frame`.
fn unwind_ranges(elf: &Elf) -> Vec<(u64, u64)> {
    let Some(section) = elf.section_by_name(".eh_frame") else { return Vec::new() };
    let frames = EhFrame::new(section.data().unwrap_or_default(), LittleEndian);
    let bases = BaseAddresses::default().set_eh_frame(section.address());
    // The linker's stubs have entries too.
    let text = elf.section_by_name(".text").map_or(0..0, |text| text.address()..text.address() + text.size());
    let (mut entries, mut ranges) = (frames.entries(&bases), Vec::new());
    while let Ok(Some(entry)) = entries.next() {
        if let CieOrFde::Fde(partial) = entry
            && let Ok(frame) = partial.parse(EhFrame::cie_from_offset)
            && text.contains(&frame.initial_address())
        {
            ranges.push((frame.initial_address(), frame.len()));
        }
    }
    ranges
}

/// The shared libraries of an executable. As with `ldd`, the loader lists them and runs none of its code.
pub(crate) fn loaded_libraries(executable: &Path) -> io::Result<Vec<PathBuf>> {
    if !Binary::open(executable)?.uses_glibc()? {
        return Ok(Vec::new());
    }
    let mut loader = Command::new(executable);
    let listing = loader.env_clear().env("LD_TRACE_LOADED_OBJECTS", "1").stdin(Stdio::null()).output()?.stdout;
    let listing = String::from_utf8_lossy(&listing);
    Ok(listing.lines().filter_map(|line| Some(line.split_once(" => ")?.1.rsplit_once(" (0x")?.0.into())).collect())
}
