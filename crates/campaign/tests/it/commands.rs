use std::fs;
use std::time::Duration;

use espalier_campaign::{Command, Entry, Error, Event, Origin, Priority};
use espalier_engine::{Confinement, Engine, Registration};
use espalier_generate::Config;

use crate::harness::{Workspace, import};

#[test]
fn stops_in_the_middle_of_a_hanging_script() {
    let hang = import("for (;;);", None);
    let mut workspace = Workspace::with([hang.clone()]);
    workspace.config.execution.timeout = Some(Duration::from_secs(3600));
    workspace.fuzz_until(|workspace| workspace.statistics.executions == 1);
    assert_eq!(workspace.measurement(&hang), None);
}

#[test]
fn takes_samples_and_priorities_while_it_runs() {
    let entry = Entry { priority: Priority::Off, ..import("var list = [3, 1, 2]; list.sort();", None) };
    let id = entry.sample.id;
    let mut raised = false;
    Workspace::default().steer(|workspace, commands| {
        if workspace.corpus.insert(id, workspace.corpus.get(&id).unwrap_or(&entry).clone()).is_none() {
            commands.send(Command::Add(vec![entry.clone(), entry.clone()])).unwrap();
        }
        let has_child = workspace.kept().any(|sample| sample.parent == Some(id));
        assert!(raised || !has_child);
        if !raised && workspace.measurement(&entry).is_some() && workspace.statistics.new_samples > 100 {
            raised = true;
            let priority = |other: &Entry| if other.sample.id == id { Priority::High } else { Priority::Off };
            let steered = workspace.corpus.values().map(|other| Entry { priority: priority(other), ..other.clone() });
            commands.send(Command::Steer(steered.collect())).unwrap();
        }
        // Newcomers would otherwise take most of the picks.
        if let Some(Event::Kept { entry, .. }) = workspace.events.last().filter(|_| raised) {
            commands.send(Command::Steer(vec![Entry { priority: Priority::Off, ..(**entry).clone() }])).unwrap();
        }
        has_child
    });
}

#[test]
fn takes_a_new_configuration_and_refuses_an_unusable_one() {
    let (mut unusable, mut flagged) = (Config::default(), Config::default());
    unusable.execution.flags = vec!["no argument can hold \0".into()];
    flagged.execution.flags = vec!["--always".into()];
    flagged.execution.optional_flags = [("--likely".into(), 1.0), ("--never".into(), 0.0)].into();

    let mut workspace = Workspace::default();
    let mut configs = vec![unusable, flagged];
    workspace.steer(|workspace, commands| {
        configs.drain(..).for_each(|config| commands.send(Command::Reconfigure(config.into())).unwrap());
        workspace.kept().any(|sample| sample.origin != Origin::Minimised && sample.flags == ["--always", "--likely"])
    });
    assert_eq!(workspace.events.iter().filter(|event| matches!(event, Event::Refused(_))).count(), 1);
}

#[test]
fn ends_with_the_error_of_an_engine_that_no_longer_starts() {
    let folder = tempfile::tempdir().unwrap();
    let (image, shell) = (folder.path().join("image"), folder.path().join("shell"));
    fs::write(&image, espalier_quickjs::EXECUTABLE).unwrap();
    // A file that this process has written may still be open in a child that another test is starting.
    assert!(std::process::Command::new("install").args([&image, &shell]).status().unwrap().success());
    let registration = Registration::reprl("copy", &shell, Vec::new(), "quickjs").unwrap();
    let engine = Some(Engine::new(&registration, Confinement::default()).unwrap());

    let mut workspace = Workspace { engine, ..Workspace::default() };
    let result = workspace.drive(2, 20_000, |workspace, _| {
        if workspace.kept().count() > 0 && shell.exists() {
            fs::remove_file(&shell).unwrap();
        }
    });
    assert!(matches!(result, Err(Error::Engine(_))), "{result:?}");
    assert_eq!(workspace.statistics.corpus, workspace.corpus.len() as u64);
}
