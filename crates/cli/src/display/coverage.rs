//! Coverage of a campaign and of single samples.

use espalier_service::coverage::{
    Annotated, AnnotatedLine, Block, Difference, Lcov, Path, Reaching, SampleCoverage, Share, Summary,
};
use espalier_service::fuzz::TargetProgress;

use super::Show;
use super::format::{count, number, percent, section, table, word};

/// How many of the functions with new edges are named.
const NEW_FUNCTIONS: usize = 10;

impl Show for Summary {
    fn show(&self) -> String {
        let share = |it: Share| percent(it.reached as f64 / it.edges as f64);
        let heading = ["REACHED".into(), "EDGES".into(), "SHARE".into(), word(self.by).to_uppercase()];
        let rows = self.rows.iter().map(|row| (row.share, row.name.clone()));
        let rows = rows.map(|(it, name)| [number(it.reached), number(it.edges), share(it), name]);
        let mut text = table([heading].into_iter().chain(rows));
        if self.more > 0 {
            text += &format!("And {} more, which --limit shows\n", number(self.more));
        }
        if self.unmeasured > 0 {
            text += &format!("The next `fuzz` will add {} not yet run here\n", count(self.unmeasured, "sample"));
        }
        let (reached, edges) = (number(self.total.reached), count(self.total.edges, "edge"));
        format!("{text}\n{reached} of {edges} ({}) on {}: {}", share(self.total), self.engine, self.build)
    }
}

impl Show for Lcov {
    fn show(&self) -> String {
        self.lcov.clone()
    }
}

impl Show for Vec<Annotated> {
    fn show(&self) -> String {
        let line = |AnnotatedLine { line, share: Share { reached, edges }, text }: &AnnotatedLine| {
            let share = if *edges == 0 { String::new() } else { format!("{reached}/{edges}") };
            format!(
                "{} {share:>7} {line:>6}  {}\n",
                if *edges > 0 && *reached == 0 { '!' } else { ' ' },
                text.as_deref().unwrap_or_default()
            )
        };
        let file = |it: &Annotated| format!("{}\n{}", it.file.display(), it.lines.iter().map(line).collect::<String>());
        self.iter().map(file).collect::<Vec<_>>().join("\n")
    }
}

impl Show for SampleCoverage {
    fn show(&self) -> String {
        let mut names: Vec<_> = self.new_functions.iter().take(NEW_FUNCTIONS).cloned().collect();
        if let Some(more @ 1..) = self.new_functions.len().checked_sub(NEW_FUNCTIONS) {
            names.push(format!("and {} more", number(more as u64)));
        }
        let new = match self.new_edges {
            0 => "\nNothing would be new to the campaign\n".to_owned(),
            edges => section(&format!("{} would be new to the campaign, in", count(edges, "edge")), &names.join("\n")),
        };
        format!("{}{new}\nNote: {}\n", path("In the order first reached", &self.path), self.build)
    }
}

impl Show for Difference {
    fn show(&self) -> String {
        let sides = path("Only the first", &self.only_first) + &path("Only the second", &self.only_second);
        format!("{}\nNote: {}", sides.trim_start(), self.build)
    }
}

impl Show for Vec<Reaching> {
    fn show(&self) -> String {
        if self.is_empty() {
            return "No sample reaches it".into();
        }
        let row = |sample: &Reaching| [sample.id.to_string(), number(sample.edges), number(sample.size as u64)];
        table([["ID", "EDGES", "BYTES"].map(String::from)].into_iter().chain(self.iter().map(row)))
    }
}

pub fn target(TargetProgress { name, reached, edges }: &TargetProgress) -> String {
    format!("{name}: {} of {}", number(*reached), count(*edges, "edge"))
}

fn path(heading: &str, Path { functions, blocks }: &Path) -> String {
    let row = |Block { address, function, file, line }: &Block| {
        let place = file.as_ref().zip(*line).map(|(file, line)| format!("{file}:{line}"));
        [format!("{address:#x}"), place.unwrap_or_default(), function.clone()]
    };
    let list = blocks.as_ref().map_or_else(|| functions.join("\n"), |blocks| table(blocks.iter().map(row)));
    section(heading, if list.is_empty() { "nothing" } else { &list })
}
