//! Turns one file into a sample with its prelude.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use espalier_ast::schema::groups::IMPORT_OR_EXPORT;
use espalier_ast::{Field, Kind, MAX_SOURCE_BYTES, Name, Place, SourceType, Tree, parse, print};
use espalier_campaign::{Origin, Sample, flags_line};

use super::front_matter::FrontMatter;
use super::root::Shelf;
use super::skip::{Cause, Skip};
use super::{loads, stand_ins};

/// The files of test262's harness, and of mjsunit, whose place the stand-ins take.
const REPLACED: [&str; 8] = [
    "assert.js",
    "asyncHelpers.js",
    "compareArray.js",
    "deepEqual.js",
    "doneprintHandle.js",
    "propertyHelper.js",
    "sta.js",
    "mjsunit.js",
];
const MAX_INCLUDE_DEPTH: usize = 32;

pub struct Test {
    pub file: PathBuf,
    pub sample: Sample,
    /// Its front matter says that it ends with an exception.
    pub must_throw: bool,
    pub is_module: bool,
    /// The files that went into its prelude.
    pub includes: Vec<PathBuf>,
}

/// A test or an included file, parsed.
struct Unit {
    code: String,
    /// Its top-level variables.
    declared: Vec<Name>,
    /// Where the files that must run before it are.
    needs: Vec<PathBuf>,
}

/// Reads the files on one shelf. It parses each include once, and equal preludes share their memory.
pub struct Reader {
    shelf: Shelf,
    includes: HashMap<PathBuf, Result<Rc<Unit>, Skip>>,
    preludes: HashSet<Arc<str>>,
}

impl Reader {
    pub fn new(shelf: Shelf) -> Self {
        Self { shelf, includes: HashMap::new(), preludes: HashSet::new() }
    }

    /// `file` is canonical.
    pub fn read(&mut self, file: &Path) -> Result<Test, Skip> {
        self.read_text(file, &self.shelf.read(file)?)
    }

    pub fn read_text(&mut self, file: &Path, text: &str) -> Result<Test, Skip> {
        let front_matter = FrontMatter::of(text);
        let mut tree = parse_test(file, text, front_matter.as_ref())?;
        let needs = self.take_needs(file, text, front_matter.as_ref(), &mut tree)?;
        if tree.list(Tree::ROOT, Field::Body).next().is_none() {
            return Err(Skip::new(Cause::NoCode, "it has no statement to mutate"));
        }
        let is_module = tree.is_module();
        let test = Unit::new(tree, needs);

        let (mut includes, mut units) = (vec![file.to_owned()], Vec::new());
        self.gather(&test, &mut includes, &mut units, 0)?;
        includes.remove(0);
        let stand_ins = if front_matter.is_some() { &stand_ins::TEST262 } else { &stand_ins::MJSUNIT };
        let all = || units.iter().map(Rc::as_ref).chain([&test]);
        let declared = all().flat_map(|unit| &unit.declared).map(Name::as_str).collect();
        let mut prelude = flags_line(text).unwrap_or_default();
        prelude += &stand_ins.needed_by(all().map(|unit| unit.code.as_str()), &declared);
        prelude.extend(units.iter().map(|unit| unit.code.as_str()));

        if prelude.len() + test.code.len() > MAX_SOURCE_BYTES {
            let message = format!("printed with its includes, it passes the limit of {} MiB", MAX_SOURCE_BYTES >> 20);
            return Err(Skip::new(Cause::TooLarge, message));
        }

        let is_raw = front_matter.as_ref().is_some_and(|matter| matter.has_flag("raw"));
        let prelude = (!is_raw && !prelude.is_empty()).then(|| self.share(&prelude));
        let must_throw = front_matter.is_some_and(|matter| matter.negative_phase.is_some());
        Ok(Test {
            file: file.to_owned(),
            sample: Sample::new(Origin::Imported, test.code.into(), prelude),
            must_throw,
            is_module,
            includes,
        })
    }

    fn take_needs(
        &self,
        file: &Path,
        text: &str,
        front_matter: Option<&FrontMatter>,
        tree: &mut Tree,
    ) -> Result<Vec<PathBuf>, Skip> {
        let names: Vec<String> = match front_matter {
            Some(matter) => {
                let included = matter.includes.iter().filter(|name| !REPLACED.contains(name));
                included.map(|name| format!("harness/{name}")).collect()
            }
            None => {
                let loaded = loads::listed(text).map(String::from).chain(loads::take(tree));
                loaded.filter(|name| !Path::new(name).ends_with("mjsunit.js")).collect()
            }
        };
        names.iter().map(|name| self.shelf.resolve(file, name)).collect()
    }

    /// Adds what a unit needs to `units`, each once and after what it needs itself.
    fn gather(
        &mut self,
        unit: &Unit,
        seen: &mut Vec<PathBuf>,
        units: &mut Vec<Rc<Unit>>,
        depth: usize,
    ) -> Result<(), Skip> {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(Skip::new(Cause::BadInclude, format!("includes nest more than {MAX_INCLUDE_DEPTH} deep")));
        }
        for file in &unit.needs {
            if !seen.contains(file) {
                seen.push(file.clone());
                let included = self.include(file)?;
                self.gather(&included, seen, units, depth + 1)?;
                units.push(included);
            }
        }
        Ok(())
    }

    fn include(&mut self, file: &Path) -> Result<Rc<Unit>, Skip> {
        if !self.includes.contains_key(file) {
            let unit = self.read_include(file).map(Rc::new).map_err(|skip| {
                let place = skip.place.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
                Skip::new(Cause::BadInclude, format!("{}{place}: {}", file.display(), skip.message))
            });
            self.includes.insert(file.to_owned(), unit);
        }
        self.includes[file].clone()
    }

    fn read_include(&self, file: &Path) -> Result<Unit, Skip> {
        let text = self.shelf.read(file)?;
        let mut tree = parse(&text, Some(SourceType::Script))?;
        // Otherwise its "use strict" would spread to the test that follows it.
        tree.set_list(Tree::ROOT, Field::Directives, [None; 0]);
        let needs = self.take_needs(file, &text, FrontMatter::of(&text).as_ref(), &mut tree)?;
        Ok(Unit::new(tree, needs))
    }

    fn share(&mut self, prelude: &str) -> Arc<str> {
        self.preludes.get(prelude).cloned().unwrap_or_else(|| {
            let shared = Arc::<str>::from(prelude);
            self.preludes.insert(shared.clone());
            shared
        })
    }
}

impl Unit {
    fn new(mut tree: Tree, needs: Vec<PathBuf>) -> Self {
        tree.set(Tree::ROOT, Field::Interpreter, None);
        let mut declared = Vec::new();
        for statement in tree.list(Tree::ROOT, Field::Body) {
            tree.bound_names(statement, &mut |name| declared.push(tree.name(name)));
        }
        Self { code: print(&tree), declared, needs }
    }
}

fn parse_test(file: &Path, text: &str, front_matter: Option<&FrontMatter>) -> Result<Tree, Skip> {
    let has_flag = |flag| front_matter.is_some_and(|matter| matter.has_flag(flag));
    let is_module = has_flag("module")
        || file.extension().is_some_and(|extension| extension == "mjs")
        || text.lines().any(|line| line == "// MODULE");
    let parsed = parse(text, is_module.then_some(SourceType::Module)).map_err(Skip::from);
    if front_matter.is_some_and(|matter| matches!(matter.negative_phase, Some("parse" | "early"))) {
        let unnoticed = || Skip::new(Cause::NegativeTest, "it is invalid as the suite runs it");
        return Err(parsed.map_or_else(|skip| Skip { cause: Cause::NegativeTest, ..skip }, |_| unnoticed()));
    }
    let mut tree = parsed?;
    // A sample is only text, so a module without imports or exports would be taken for a sloppy script.
    let looks_like_script = !tree.list(Tree::ROOT, Field::Body).any(|node| tree.kind(node).is(IMPORT_OR_EXPORT));
    if has_flag("onlyStrict") || (is_module && looks_like_script) || tree.has_use_strict(Tree::ROOT) {
        put_use_strict_first(&mut tree);
        espalier_ast::check(&tree).map_err(|error| Skip::new(Cause::Syntax, error))?;
    }
    Ok(tree)
}

fn put_use_strict_first(tree: &mut Tree) {
    let first = tree.optional(Tree::ROOT, Field::Directives);
    if first.is_none_or(|first| tree.text(tree.child(first, Field::Value)) != "use strict") {
        let (directive, words) = (tree.add(Kind::Directive), tree.add_text(Kind::DirectiveLiteral, "use strict", None));
        tree.set(directive, Field::Value, words);
        tree.splice(Place::new(Tree::ROOT, Field::Directives), 0, [directive]);
    }
}
