//! A running campaign on standard error: a panel that is redrawn in a terminal, and plain lines elsewhere.

use std::collections::VecDeque;
use std::time::Duration;

use console::{Term, style, truncate_str};
use espalier_service::fuzz::{Statistics, Update};

use super::chart::{HistoryPoint, chart};
use super::coverage::target;
use super::format::{clock, count, number, percent};
use super::output::note;

const FIRST_PLAIN_LINE: Duration = Duration::from_secs(1);
const PLAIN_INTERVAL: Duration = Duration::from_secs(5);
/// The speed is the mean over this long.
const SPEED_WINDOW: Duration = Duration::from_secs(3);
const CHART_HEIGHT: usize = 6;
const CHART_WIDTH: usize = 60;
/// Beyond this many points, every other one is dropped.
const CHART_POINTS: usize = 4096;

#[derive(Default)]
pub struct Live {
    terminal: Option<Term>,
    /// How many lines of the panel are on the screen.
    drawn: usize,
    history: Vec<HistoryPoint>,
    /// How long earlier runs took.
    earlier: Duration,
    /// Times, with the executions up to each.
    recent: VecDeque<(Duration, u64)>,
    next_line: Duration,
}

impl Live {
    pub fn new() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let terminal = Some(Term::stderr()).filter(|term| term.is_term() && !is_dumb);
        Self { terminal, ..Self::default() }
    }

    pub fn update(&mut self, update: Update) {
        match update {
            Update::Discovering { engine } => self.say(&format!("Learning the syntax and built-ins of {engine}")),
            Update::Started { engine, jobs, seed, corpus, history } => {
                let from = if corpus == 0 { "nothing".to_owned() } else { count(corpus, "sample") };
                self.say(&format!("Fuzzing {engine} from {from}, with {} and seed {seed}", count(jobs as u64, "job")));
                let points = history
                    .iter()
                    .map(|it| HistoryPoint { elapsed: Duration::from_secs_f64(it.seconds), edges: it.edges });
                (self.history, self.recent, self.next_line) = (points.collect(), VecDeque::new(), FIRST_PLAIN_LINE);
                self.earlier = self.history.last().map_or(Duration::ZERO, |point| point.elapsed);
            }
            Update::Found(finding) => {
                let known = if finding.known { " (known)" } else { "" };
                self.say(&format!("Found {} {}{known}: {}", finding.kind.name(), finding.id, finding.signature));
            }
            Update::Revised { revision, note } => self.say(&format!("Taking up revision {revision}: {note}")),
            Update::Refused(reason) => {
                self.say(&format!("The revision is refused, and the one before stays: {reason}"))
            }
            Update::Unmapped(hunk) => self.say(&format!("The engine has no code for the hunk at {hunk}")),
            Update::Lost { target, reason } => self.say(&format!("Going on without the target {target}: {reason}")),
            Update::Notice(text) => self.say(&text),
            Update::Progress(statistics) => self.progress(&statistics),
        }
    }

    /// Writes a line that stays, above the panel.
    fn say(&mut self, line: &str) {
        self.draw(&[]);
        note(line);
    }

    fn progress(&mut self, statistics: &Statistics) {
        let status = self.status(statistics);
        if self.terminal.is_some() {
            let panel = self.panel(statistics, &status);
            self.draw(&panel);
        } else if statistics.elapsed >= self.next_line {
            self.next_line = statistics.elapsed + PLAIN_INTERVAL;
            note(&format!("[{}] {}", clock(statistics.elapsed), status.join(", ")));
            statistics.targets.iter().for_each(|progress| note(&format!("    {}", target(progress))));
        }
    }

    fn status(&mut self, statistics: &Statistics) -> [String; 5] {
        let Statistics { elapsed, executions, unmeasured, .. } = *statistics;
        self.recent.retain(|&(time, _)| time + SPEED_WINDOW >= elapsed);
        let (since, before) = self.recent.front().copied().unwrap_or_default();
        self.recent.push_back((elapsed, executions));
        let speed = (executions - before) as f64 / (elapsed - since).as_secs_f64().max(0.001);
        let waiting = if unmeasured > 0 { format!(" ({} to run)", number(unmeasured)) } else { String::new() };
        [
            count(statistics.edges, "edge"),
            format!("{} executions/s", number(speed as u64)),
            format!("{} valid", percent(statistics.valid_share())),
            count(statistics.corpus, "sample") + &waiting,
            count(statistics.findings, "finding"),
        ]
    }

    fn panel(&mut self, statistics: &Statistics, status: &[String]) -> Vec<String> {
        if self.history.len() >= CHART_POINTS {
            self.history = self.history.iter().copied().step_by(2).collect();
        }
        let elapsed = self.earlier + statistics.elapsed;
        self.history.push(HistoryPoint { elapsed, edges: statistics.edges });

        let top = number(self.history.iter().map(|point| point.edges).max().unwrap_or(0));
        let margin = top.len();
        let width = CHART_WIDTH.min(self.size().1.saturating_sub(margin + 3)).max(1);
        let mut lines = vec![String::new()];
        for (row, bars) in chart(&self.history, width, CHART_HEIGHT).into_iter().enumerate() {
            let label = if row == 0 { &top } else { "" };
            lines.push(format!("{label:>margin$} │{}", style(bars).for_stderr().green()));
        }
        lines.push(format!("{:>margin$} └{:─>width$}", 0, format!(" {}", clock(elapsed))));
        lines.push(status.join("   "));
        lines.extend(statistics.targets.iter().map(|progress| target(progress).replace(char::is_control, " ")));
        lines
    }

    /// Replaces the panel. It is cut to the screen, since lines that wrap or scroll away could not be erased.
    fn draw(&mut self, lines: &[String]) {
        let Some(terminal) = &self.terminal else { return };
        let (rows, columns) = self.size();
        let lines = &lines[lines.len().saturating_sub(rows.saturating_sub(1))..];
        let mut frame = if self.drawn > 0 { format!("\r\x1b[{}A\x1b[J", self.drawn) } else { String::new() };
        frame.extend(lines.iter().map(|line| format!("{}\n", truncate_str(line, columns, ""))));
        self.drawn = lines.len();
        // A terminal that has gone is no reason to stop the campaign.
        let _ = terminal.write_str(&frame);
    }

    fn size(&self) -> (usize, usize) {
        let (rows, columns) = self.terminal.as_ref().map(Term::size).unwrap_or_default();
        (rows.into(), columns.into())
    }
}
