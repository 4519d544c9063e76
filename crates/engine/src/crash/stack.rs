//! Has an engine write its stack when it dies, and names the frames. A confined engine cannot do that itself.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, RawFd};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use regex_lite::Regex;

use crate::Engine;
use crate::native::{Binary, Frame, Symbols};
use crate::outcome::printable;
use crate::reprl::{STACK_LIBRARY, memory_file};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/stack.so"));

/// The ways in which a frame is written: with a `module` and an `offset`, or with a `function`.
static FORMS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        // Sanitizers, and `preload/stack.c`.
        r"^\s*#\d+ 0x[0-9a-f]+ +\((?<module>.*)\+0x(?<offset>[0-9a-f]+)\)",
        r"^\s*#\d+ 0x[0-9a-f]+ in (?<function>[^\s(]+)",
        // The C library's `backtrace_symbols`, which V8 uses.
        r"^\s*(?<module>\S+)\(\+0x(?<offset>[0-9a-f]+)\) ?\[0x",
        r"^\s*\S+?\((?<function>[^\s(+]+).*\+0x[0-9a-f]+\) ?\[0x",
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

/// One for each engine.
pub(crate) struct Stacks {
    /// None for an executable that nothing can be preloaded into.
    library: Option<File>,
    /// Opening a binary's symbols is slow, and one fault comes again and again.
    named: Mutex<HashMap<(PathBuf, u64), Vec<Frame>>>,
}

enum Line<'a> {
    Text,
    Named(&'a str),
    /// In a file of the engine.
    Address(&'a Path, u64),
    Foreign,
}

impl Stacks {
    pub(crate) fn new(executable: &Path) -> io::Result<Self> {
        let preloads = Binary::open(executable).and_then(|binary| binary.uses_glibc()).unwrap_or(false);
        let library = preloads.then(|| memory_file("stack", LIBRARY.len())).transpose()?;
        library.iter().try_for_each(|file| file.write_all_at(LIBRARY, 0))?;
        Ok(Self { library, named: Mutex::default() })
    }

    pub(crate) fn descriptor(&self) -> Option<(RawFd, BorrowedFd<'_>)> {
        self.library.as_ref().map(|library| (STACK_LIBRARY, library.as_fd()))
    }

    /// Adds the library to those that are preloaded.
    pub(crate) fn extend_env(&self, env: &mut BTreeMap<String, String>) {
        if self.library.is_some() {
            env.entry("LD_PRELOAD".into()).or_default().push_str(&format!(" /proc/self/fd/{STACK_LIBRARY}"));
            env.entry("ASAN_OPTIONS".into()).or_default().push_str(":verify_asan_link_order=0");
        }
    }

    /// The text with names for its frames, and the engine's functions on the first stack in it.
    pub(crate) fn name_frames(&self, stderr: &str, engine: &Engine) -> (String, Vec<String>) {
        let lines: Vec<_> = stderr.lines().map(|text| (text, Line::read(text, engine))).collect();
        let mut named = self.named.lock().unwrap_or_else(PoisonError::into_inner);
        let mut unnamed = BTreeMap::<_, BTreeSet<_>>::new();
        for (_, line) in &lines {
            if let &Line::Address(file, offset) = line
                && !named.contains_key(&(file.to_owned(), offset))
            {
                unnamed.entry(file).or_default().insert(offset);
            }
        }
        unnamed.into_iter().for_each(|(file, offsets)| named.extend(look_up(file, offsets)));

        let (mut output, mut functions) = (String::new(), Vec::new());
        let (mut in_stack, mut stacks) = (false, 0);
        for (text, line) in &lines {
            let was_in_stack = std::mem::replace(&mut in_stack, !matches!(line, Line::Text));
            stacks += usize::from(in_stack && !was_in_stack);
            let here: Vec<&str> = match *line {
                Line::Address(file, offset) => {
                    let frames = &named[&(file.to_owned(), offset)];
                    write_frames(&mut output, text, frames);
                    frames.iter().map(|frame| frame.function.as_str()).collect()
                }
                _ => {
                    output.extend([text, "\n"]);
                    if let Line::Named(function) = *line { vec![function] } else { Vec::new() }
                }
            };
            let tells = |function: &&str| !engine.profile().ignored_frames.iter().any(|it| it.0.is_match(function));
            functions.extend(here.into_iter().filter(|_| stacks == 1).filter(tells).map(printable));
        }
        (output, functions)
    }
}

impl<'a> Line<'a> {
    fn read(text: &'a str, engine: &'a Engine) -> Self {
        let form = text.contains("0x").then(|| FORMS.iter().find_map(|form| form.captures(text))).flatten();
        let Some(parts) = form else { return Self::Text };
        if let Some(function) = parts.name("function") {
            return Self::Named(function.as_str());
        }
        // The text is untrusted, so it only chooses among the engine's own files.
        let place = engine.own_file(Path::new(&parts["module"])).zip(u64::from_str_radix(&parts["offset"], 16).ok());
        place.map_or(Self::Foreign, |(file, offset)| Self::Address(file, offset))
    }
}

/// An address that has no name is its own.
fn look_up(file: &Path, offsets: BTreeSet<u64>) -> Vec<((PathBuf, u64), Vec<Frame>)> {
    let binary = Binary::open(file).ok();
    let symbols = binary.as_ref().and_then(|binary| Symbols::new(binary).ok());
    let frames = |offset| {
        let named = symbols.as_ref().map(|symbols| symbols.frames(offset)).filter(|frames| !frames.is_empty());
        named.unwrap_or_else(|| vec![Frame { function: format!("+{offset:#x}"), place: None }])
    };
    offsets.into_iter().map(|offset| ((file.to_owned(), offset), frames(offset))).collect()
}

/// Each function that was inlined gets a line, under the same number.
fn write_frames(output: &mut String, text: &str, frames: &[Frame]) {
    let number = text.split_whitespace().next().filter(|word| word.starts_with('#')).unwrap_or("#");
    for Frame { function, place } in frames {
        let place = place.as_ref().map(|place| format!(" {place}")).unwrap_or_default();
        writeln!(output, "    {number} {function}{place}").expect("a String takes any write");
    }
}
