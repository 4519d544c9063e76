//! Source text to a [`Tree`]. Only this module knows oxc.

mod call_targets;
#[macro_use]
mod convert;
mod expressions;
mod functions;
mod modules;
mod nesting;
mod patterns;
mod statements;

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_semantic::SemanticBuilder;
use oxc_span::LabeledSpan;

use self::call_targets::Patched;
use crate::{EarlyError, MAX_SOURCE_BYTES, STACK_SIZE, Tree, check, named_enum};

named_enum! {
    /// Which of the language's two grammars a source follows.
    pub enum SourceType { Script = "script", Module = "module" }
}

impl Tree {
    pub fn source_type(&self) -> SourceType {
        if self.is_module() { SourceType::Module } else { SourceType::Script }
    }
}

/// Why a source was refused. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    pub line: usize,
    pub column: usize,
    /// One line, without control characters.
    pub message: String,
}

/// Parses a program and checks it for early errors. Without a `source_type` it tries a script, then a module.
///
/// No source overflows the caller's stack.
pub fn parse(source: &str, source_type: Option<SourceType>) -> Result<Tree, ParseError> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    parse_within_limits(source, source_type).map_err(|refusal| refusal.locate(source))
}

/// A [`ParseError`] whose position is still a byte offset.
struct Refusal {
    offset: usize,
    message: String,
}

impl Refusal {
    fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    /// A diagnostic may also point back at an earlier declaration or bracket, so its last label is the place.
    fn from_diagnostic(message: &str, labels: &[LabeledSpan]) -> Self {
        Self::new(labels.iter().map(LabeledSpan::offset).max().unwrap_or(0) as usize, message)
    }

    fn locate(self, source: &str) -> ParseError {
        let before = source[..source.floor_char_boundary(self.offset)].replace("\r\n", "\n");
        let lines = before.split(['\n', '\r', '\u{2028}', '\u{2029}']);
        let (line, last) = lines.fold((0, ""), |(count, _), line| (count + 1, line));
        // Messages quote the source, which is untrusted and may be long.
        let shown = |character: char| if character.is_control() { char::REPLACEMENT_CHARACTER } else { character };
        let message = self.message.chars().take(300).map(shown).collect();
        ParseError { line, column: last.chars().count() + 1, message }
    }
}

fn parse_within_limits(source: &str, source_type: Option<SourceType>) -> Result<Tree, Refusal> {
    /// What any thread can be expected to spare.
    const SPARE_STACK: usize = 512 << 10;

    if source.len() > MAX_SOURCE_BYTES {
        return Err(Refusal::new(0, format!("The source is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20)));
    }
    nesting::refuse_deep(source)?;
    let run = || source_type.map_or_else(|| parse_as_either(source), |source_type| parse_as(source, source_type));
    let stack = nesting::stack_bound(source);
    if stack <= SPARE_STACK {
        return run();
    }
    std::thread::scope(|scope| {
        let parser = std::thread::Builder::new().stack_size(stack + STACK_SIZE).spawn_scoped(scope, run);
        let parser = parser.map_err(|error| Refusal::new(0, format!("No memory to parse this source: {error}")))?;
        parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn parse_as_either(source: &str) -> Result<Tree, Refusal> {
    parse_as(source, SourceType::Script).or_else(|as_script| {
        parse_as(source, SourceType::Module).map_err(|as_module| {
            // The grammar that the author meant gets further.
            if as_module.offset > as_script.offset || has_module_syntax(source) { as_module } else { as_script }
        })
    })
}

fn has_module_syntax(source: &str) -> bool {
    let allocator = Allocator::default();
    oxc_parser(&allocator, source, SourceType::Module).parse().module_record.has_module_syntax
}

fn oxc_parser<'a>(allocator: &'a Allocator, source: &'a str, source_type: SourceType) -> Parser<'a> {
    let grammar = match source_type {
        SourceType::Script => oxc_span::SourceType::script(),
        SourceType::Module => oxc_span::SourceType::mjs(),
    };
    let options = ParseOptions { allow_v8_intrinsics: true, ..ParseOptions::default() };
    Parser::new(allocator, source, grammar).with_options(options)
}

fn parse_as(source: &str, source_type: SourceType) -> Result<Tree, Refusal> {
    let mut patched = Patched::new(source);
    loop {
        let allocator = Allocator::default();
        let parsed = oxc_parser(&allocator, &patched.text, source_type).parse();
        let Some(offset) = parsed.diagnostics.errors().find_map(|error| patched.cure(&error.message, &error.labels))
        else {
            let tree = finish(&allocator, &parsed, &patched, source_type);
            return tree.map_err(|refusal| Refusal { offset: patched.original_offset(refusal.offset), ..refusal });
        };
        patched.patch(offset);
    }
}

fn finish<'a>(
    allocator: &'a Allocator,
    parsed: &'a ParserReturn<'a>,
    source: &'a Patched<'a>,
    source_type: SourceType,
) -> Result<Tree, Refusal> {
    earliest(parsed.diagnostics.errors().map(|error| Refusal::from_diagnostic(&error.message, &error.labels)))?;
    // Conversion enforces the limit on depth, so it comes before the slower analysis.
    let (tree, positions) = convert::program(allocator, source, &parsed.program, source_type)?;
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program);
    let errors = analysed.diagnostics.errors().filter(|error| !is_left_to_check(&error.message));
    let by_oxc = errors.map(|error| Refusal::from_diagnostic(&error.message, &error.labels));
    let by_check = check(&tree).err().map(|EarlyError { node, reason }| {
        let name = tree.name_of(node).map(|name| format!(": `{name}`")).unwrap_or_default();
        Refusal::new(positions.of(node), format!("Early error: {reason}{name}"))
    });
    earliest(by_oxc.chain(by_check))?;
    Ok(tree)
}

/// oxc also reports these of valid programs, such as `function f() {} { var f; }` and `"use strict"; [a = eval] = b`.
fn is_left_to_check(message: &str) -> bool {
    message.ends_with("has already been declared") || message.starts_with("Cannot assign to '")
}

fn earliest(refusals: impl Iterator<Item = Refusal>) -> Result<(), Refusal> {
    refusals.min_by_key(|refusal| refusal.offset).map_or(Ok(()), Err)
}
