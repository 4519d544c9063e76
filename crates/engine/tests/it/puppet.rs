//! `puppet.c`, compiled into a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use espalier_engine::Registration;
use tempfile::TempDir;

pub struct Puppet {
    pub folder: TempDir,
}

impl Puppet {
    pub fn new() -> Self {
        let puppet = Self { folder: TempDir::new().unwrap() };
        puppet.compile(&[]);
        puppet
    }

    pub fn compile(&self, flags: &[&str]) {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/puppet.c");
        let mut compiler = Command::new("cc");
        assert!(compiler.args(flags).args([source, "-w", "-lrt", "-o"]).arg(self.path()).status().unwrap().success());
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("puppet")
    }

    pub fn registration(&self, args: &[&str], profile: &str) -> Registration {
        Registration::reprl("puppet", &self.path(), args.iter().map(|&arg| arg.into()).collect(), profile).unwrap()
    }

    pub fn generic(&self) -> Registration {
        self.registration(&[], "generic")
    }
}
