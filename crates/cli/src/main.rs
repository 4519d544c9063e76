//! The `espalier` binary: it turns arguments into requests to `espalier_service`, and shows the results.

mod agent;
mod arguments;
mod campaigns;
mod changes;
mod config;
mod coverage;
mod display;
mod experiments;
mod findings;
mod fleet;
mod interrupt;
mod keeping;
mod keys;
mod proposals;
mod serve;
mod steering;
mod typescript;

use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches};
use espalier_agent::{Client, mcp};
use espalier_service::access::Capability;
use espalier_service::engines::{AddRequest, EngineChoice};
use espalier_service::fuzz::{FuzzRequest, Oracles, Update};
use espalier_service::import::ImportRequest;
use espalier_service::playground::{ReduceRequest, RunRequest};
use espalier_service::syntax::{SourceType, SyntaxRequest};
use espalier_service::{Scope, Source, corpus, doctor, engines, fuzz, import, lineage, playground, syntax};
use serde_json::json;

use crate::arguments::{Arguments, Command, CorpusCommand, EngineCommand, Grammar, SyntaxArguments};
use crate::coverage::TargetArgument;
use crate::display::{Live, Output, Show};
use crate::serve::ServeArguments;

const FAILED: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Generation makes many small allocations, on which the system's allocator spends a tenth of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let parsed = Arguments::command().try_get_matches().and_then(|it| Ok((Arguments::from_arg_matches(&it)?, it)));
    let (Arguments { command, global }, matches) = match parsed {
        Ok(arguments) => arguments,
        Err(error) => return refuse(&error),
    };
    let handler = Handler {
        scope: Scope { workspace: global.workspace, campaign: global.campaign, access: None },
        output: Output { json: global.json },
    };
    let worker = thread::Builder::new().stack_size(espalier_service::STACK_SIZE).spawn(move || {
        let log = |status| if status == ExitCode::SUCCESS { handler.log_command(&matches) } else { Ok(()) };
        handler.run(command).and_then(|status| log(status).and(Ok(status))).unwrap_or_else(|error| {
            let message = format!("{error:#}");
            display::note(&format!("error: {message}"));
            handler.output.error(&message);
            failure(FAILED)
        })
    });
    // A panic has written its own message.
    worker.expect("there is memory for a stack").join().unwrap_or(failure(FAILED))
}

/// Ends with help, the version, or a complaint about the arguments.
fn refuse(error: &clap::Error) -> ExitCode {
    let _ = error.print();
    if !error.use_stderr() {
        return ExitCode::SUCCESS;
    }
    let json = std::env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json");
    Output { json }.error(error.to_string().trim_start_matches("error: ").trim_end());
    failure(WRONG_USAGE)
}

fn failure(status: u8) -> ExitCode {
    ExitCode::from(if findings::is_bisecting() { findings::ABORT } else { status })
}

/// Carries out one command, and shows its result.
struct Handler {
    scope: Scope,
    output: Output,
}

impl Handler {
    fn run(&self, command: Command) -> Result<ExitCode> {
        let scope = &self.scope;
        match command {
            Command::Fuzz {
                engine,
                config,
                time,
                executions,
                jobs,
                seed,
                oracles,
                oracle_share,
                targets,
                second_engine,
                on_finding,
                serve,
                server,
                nats,
            } => {
                let oracles = oracles.given().map(|kinds| Oracles::new(&kinds, oracle_share));
                let config = config.as_deref().map(Source::read).transpose()?;
                let targets = targets.into_iter().map(TargetArgument::read).collect::<Result<_>>()?;
                let broker = nats.connect()?;
                let request = FuzzRequest {
                    engine: engine.into(),
                    broker,
                    second_engine,
                    config,
                    time,
                    executions,
                    jobs,
                    seed,
                    oracles,
                    targets,
                };
                let _command = self.on_finding(on_finding, serve);
                self.fuzz(&request, serve.then_some(server))
            }
            Command::Campaign(command) => self.campaign(command),
            Command::Targets(command) => self.targets(command),
            Command::Experiment(command) => self.experiment(command),
            Command::Observe(arguments) => self.observe(arguments),
            Command::Coverage(arguments) => self.coverage(arguments),
            Command::Engine(command) => self.engine(command),
            Command::Corpus(command) => self.corpus(command),
            Command::Findings(command) => self.findings(command),
            Command::Run { file, engine, timeout, oracles, coverage, within, add, flags } => {
                let oracles = oracles.kinds();
                let (source, coverage) = (Source::read(&file)?, coverage || within.is_some());
                let request =
                    RunRequest { source, engine: engine.into(), timeout, oracles, flags, coverage, within, add };
                self.show(playground::run(scope, &request)?)
            }
            Command::Reduce { file, engine, oracles } => {
                let request =
                    ReduceRequest { source: Source::read(&file)?, engine: engine.into(), oracles: oracles.kinds() };
                self.show(playground::reduce(scope, &request)?)
            }
            Command::Agent(command) => self.agent(command),
            Command::Skill(command) => self.skill(command),
            Command::Config(command) => self.config(command),
            Command::Preset(command) => self.preset(command),
            Command::Plan(command) => self.plan(command),
            Command::Preview(arguments) => self.preview(arguments),
            Command::Ast { syntax, paths: true } => self.show(syntax::paths(&syntax_request(syntax)?)?),
            Command::Ast { syntax, paths: false } => self.show(syntax::ast(&syntax_request(syntax)?)?),
            Command::Print(arguments) => self.show(syntax::print(&syntax_request(arguments)?)?),
            Command::Serve { server, on_finding, jobs, nats } => {
                let _command = self.on_finding(on_finding, true);
                self.serve(server, nats.connect()?, jobs)
            }
            Command::Backup { file } => self.backup(&file),
            Command::Worker(arguments) => self.worker(arguments),
            Command::Workers => self.show(espalier_service::fleet::workers(scope)?),
            Command::Key(command) => self.key(command),
            Command::Activity(arguments) => self.activity(arguments),
            Command::Proposal(command) => self.proposal(command),
            Command::Mcp => Ok(mcp::serve_stdio(Client::from_env()?).map(|()| ExitCode::SUCCESS)?),
            Command::Openapi => self.show(espalier_server::openapi()),
            Command::Ts(arguments) => typescript::run(*arguments, self.output.json),
            Command::Doctor { engine, unconfined } => {
                let diagnosis = doctor::doctor(scope, &EngineChoice { name: engine, unconfined })?;
                let status = if diagnosis.healthy { ExitCode::SUCCESS } else { ExitCode::FAILURE };
                self.show(diagnosis).and(Ok(status))
            }
        }
    }

    fn fuzz(&self, request: &FuzzRequest, server: Option<ServeArguments>) -> Result<ExitCode> {
        let (stop, mut live, mut logged) = (interrupt::flag()?, Live::new(), None);
        let mut report = |update| {
            if matches!(update, Update::Started { .. }) && logged.is_none() {
                logged = Some(self.log("fuzz", Capability::Manage, json!({ "campaign": self.scope.campaign })));
            }
            live.update(update);
        };
        let fuzzed = match server {
            Some(arguments) => self.fuzz_and_serve(arguments, request, stop, &mut report)?,
            None => fuzz::fuzz(&self.scope, request, stop, &mut report)?,
        };
        logged.transpose().and_then(|_| self.show(fuzzed))
    }

    fn engine(&self, command: EngineCommand) -> Result<ExitCode> {
        match command {
            EngineCommand::Add { name, reprl, stock, profile, unconfined, args } => {
                let (stock, path) = (stock.is_some(), stock.or(reprl).expect("clap requires one"));
                self.show(engines::add(&self.scope, &AddRequest { name, path, stock, args, profile, unconfined })?)
            }
            EngineCommand::List => self.show(engines::list(&self.scope)?),
            EngineCommand::Remove { name } => self.show(engines::remove(&self.scope, &name)?),
        }
    }

    fn corpus(&self, command: CorpusCommand) -> Result<ExitCode> {
        match command {
            CorpusCommand::Import { paths, root, no_run, engine } => {
                let request = ImportRequest { paths, root, run_on: (!no_run).then(|| engine.into()) };
                self.show(import::import(&self.scope, &request)?)
            }
            CorpusCommand::Export { folder } => self.show(corpus::export(&self.scope, &folder)?),
            CorpusCommand::Distill(arguments) => self.distill(arguments),
            CorpusCommand::List => self.show(corpus::list(&self.scope)?),
            CorpusCommand::Search(arguments) => self.search(arguments),
            CorpusCommand::Set(arguments) => self.set(arguments),
            CorpusCommand::Related(arguments) => self.related(arguments),
            CorpusCommand::Lineage { id } => self.show(lineage::lineage(&self.scope, &id)?),
            CorpusCommand::Show { id } => self.show(corpus::show(&self.scope, &id)?),
        }
    }

    fn show(&self, result: impl Show) -> Result<ExitCode> {
        self.output.result(&result).context("cannot write the result")?;
        Ok(ExitCode::SUCCESS)
    }
}

fn syntax_request(SyntaxArguments { file, source_type }: SyntaxArguments) -> Result<SyntaxRequest> {
    let source_type = source_type.map(|grammar| match grammar {
        Grammar::Script => SourceType::Script,
        Grammar::Module => SourceType::Module,
    });
    Ok(SyntaxRequest { source: Source::read(&file)?, source_type })
}
