//! Turns commits, documents and samples into a skill in the Agent Skills format. It stores nothing, and asks no model.

mod commits;
mod harness;
mod markdown;
mod patterns;
mod preset;
mod targets;
mod vocabulary;

use std::collections::HashSet;
use std::sync::Arc;

use espalier_ast::Tree;
use espalier_generate::description::EngineDescription;
use espalier_generate::{Config, Generator, Model};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::commits::Commit;
pub use self::markdown::{EXPLANATION_LINES, fenced};
pub use self::patterns::Pattern;
pub use self::targets::Touched;
pub use self::vocabulary::check_vocabulary;
use crate::config::fit::PREVIEWS;
use crate::descriptions::describe;
use crate::engines::EngineChoice;
use crate::{Error, Result, Scope, Source};

/// Of all the material together.
pub const MAX_MATERIAL_BYTES: usize = 8 << 20;
/// Of commits, of documents and of samples.
const MAX_ITEMS: usize = 1000;
/// These two are the specification's.
const MAX_NAME_CHARS: usize = 64;
const MAX_DESCRIPTION_CHARS: usize = 1024;

/// What a skill is made from.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Material {
    /// Lower-case letters, digits and single inner hyphens.
    pub name: String,
    /// What the skill is about, and when to use it. Without one, it is made from the material.
    pub description: Option<String>,
    /// What `git log -p`, `git show`, `git format-patch` or `git diff` wrote.
    #[serde(default)]
    pub patches: Vec<Source>,
    #[serde(default)]
    pub documents: Vec<Source>,
    /// The JavaScript that the patches add counts too.
    #[serde(default)]
    pub samples: Vec<Source>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Skill {
    pub name: String,
    pub description: String,
    /// What the targets and the preset were tried on.
    pub engine: String,
    pub commits: Vec<Commit>,
    /// The code that the commits change, the most often changed first.
    pub targets: Vec<Touched>,
    /// Targets for the changed code that this engine lacks.
    pub absent: Vec<String>,
    /// How many samples the patterns and the preset come from.
    pub samples: usize,
    /// What sets the samples apart, the most telling first.
    pub patterns: Vec<Pattern>,
    /// As TOML. There is none without samples.
    pub preset: Option<String>,
    pub skipped: Vec<Skipped>,
    /// `SKILL.md` comes first.
    pub files: Vec<SkillFile>,
}

/// A part of the material that could not be used.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SkillFile {
    /// Within the skill's folder. It is made of letters, digits, `-`, `.` and `/`.
    pub path: String,
    pub text: String,
}

pub fn generate(scope: &Scope, material: &Material, engine: &EngineChoice) -> Result<Skill> {
    material.check()?;
    let commits = commits::read(&material.patches)?;
    let added = commits.iter().flat_map(Commit::added_javascript);
    let sources: Vec<_> = material.samples.iter().cloned().chain(added).collect();
    for (what, count) in
        [("commits", commits.len()), ("documents", material.documents.len()), ("samples", sources.len())]
    {
        if count > MAX_ITEMS {
            return Err(Error::Invalid(format!("a skill takes at most {MAX_ITEMS} {what}, and these are {count}")));
        }
    }

    let engine = engine.resolve(&scope.open()?, scope)?;
    let known = describe(&engine, || {})?;
    let mut skipped = Vec::new();
    let (sources, trees) = usable_samples(sources, &known, &mut skipped);
    if commits.is_empty() && trees.is_empty() && material.documents.is_empty() {
        let cause = skipped.first().map_or("give commits, documents or samples".into(), |first| {
            format!("no sample can be used; the first, {}: {}", first.name, first.reason)
        });
        return Err(Error::Invalid(format!("there is nothing to make a skill from: {cause}")));
    }

    let (targets, absent) = targets::touched(&commits, &engine)?;
    let mut skill = Skill {
        name: material.name.clone(),
        description: material.describe(&targets),
        engine: engine.name().to_owned(),
        commits,
        targets,
        absent,
        samples: trees.len(),
        patterns: Vec::new(),
        preset: None,
        skipped,
        files: Vec::new(),
    };
    if !trees.is_empty() {
        let preset = preset::fit(&skill, &trees, &known)?;
        let (by_default, with_preset) = (previews(&Config::default(), &known)?, previews(&preset, &known)?);
        skill.patterns = patterns::distinctive(&trees, &by_default, &with_preset, &known);
        skill.preset = Some(preset.to_toml());
    }
    skill.files = markdown::files(&skill, &material.documents, &sources);
    Ok(skill)
}

impl Material {
    fn check(&self) -> Result<()> {
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9'));
        let texts = [&self.patches, &self.documents, &self.samples].into_iter().flatten();
        let fault = if self.name.len() > MAX_NAME_CHARS || !self.name.split('-').all(is_word) {
            format!("a skill's name is 1 to {MAX_NAME_CHARS} lower-case letters, digits and single inner hyphens")
        } else if self.description.as_ref().is_some_and(|text| text.chars().count() > MAX_DESCRIPTION_CHARS) {
            format!("a skill's description has at most {MAX_DESCRIPTION_CHARS} characters")
        } else if texts.map(|source| source.text.len()).sum::<usize>() > MAX_MATERIAL_BYTES {
            format!("the material is larger than the limit of {} MiB", MAX_MATERIAL_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(Error::Invalid(fault))
    }

    fn describe(&self, targets: &[Touched]) -> String {
        let own = self.description.as_deref().map(markdown::one_line).filter(|text| !text.is_empty());
        own.unwrap_or_else(|| {
            let code: Vec<_> = targets.iter().take(3).map(|touched| &*touched.target).collect();
            let code = if code.is_empty() { String::new() } else { format!(", or such code as {}", code.join(", ")) };
            let topic = self.name.replace('-', " ");
            let text =
                format!("What is known about {topic}. Use when an Espalier campaign's goal concerns that{code}.");
            text.chars().take(MAX_DESCRIPTION_CHARS).collect()
        })
    }
}

/// The samples that parse and that the engine could run, each once, and their trees without a harness.
fn usable_samples(
    sources: Vec<Source>,
    engine: &EngineDescription,
    skipped: &mut Vec<Skipped>,
) -> (Vec<Source>, Vec<Tree>) {
    let mut seen = HashSet::new();
    let mut usable = (Vec::new(), Vec::new());
    for source in sources {
        let parsed = espalier_ast::parse(&source.without_hashbang().text, None);
        let reason = match parsed.map(|tree| harness::remove(tree, &engine.globals)) {
            Err(error) => format!("it does not parse by itself: {error}"),
            Ok(tree) if tree.size(Tree::ROOT) == 1 => "it has no code".into(),
            Ok(tree) if tree.is_module() && engine.unsupported_syntax.contains("Program.sourceType.module") => {
                "it is a module, and the engine runs only scripts".into()
            }
            Ok(tree) if !seen.insert(espalier_ast::print(&tree)) => "it repeats another sample".into(),
            Ok(tree) => {
                usable.extend([(source, tree)]);
                continue;
            }
        };
        skipped.push(Skipped { name: source.name, reason });
    }
    usable
}

/// Fails if the configuration does not load on the engine.
fn previews(config: &Config, engine: &EngineDescription) -> Result<Vec<Tree>> {
    let mut generator = Generator::new(Arc::new(Model::new(config, engine)?));
    Ok((0..PREVIEWS).map(|seed| generator.generate(seed).tree).collect())
}
