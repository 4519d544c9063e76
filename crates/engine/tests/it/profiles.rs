use std::fs;

use espalier_engine::{EngineError, Profile};
use espalier_generate::description::{Native, Shape};
use tempfile::NamedTempFile;

fn load(text: &str) -> Result<Profile, EngineError> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    Profile::load(file.path().to_str().unwrap())
}

#[test]
fn every_embedded_profile_loads() {
    for name in Profile::names() {
        assert!(Profile::load(name).unwrap().forbidden.contains(&"fuzzilli".into()), "{name}");
    }
}

#[test]
fn a_file_is_laid_over_the_generic_profile() {
    let text = "\u{feff}forbidden = ['reboot']\r\nprint = 'say'\r\n[natives]\r\nOptimize = [{ type = 'Function' }]\r\n";
    let profile = load(text).unwrap();
    assert!(["reboot", "fuzzilli"].iter().all(|&name| profile.forbidden.contains(&name.into())));
    assert_eq!(profile.print, "say");
    assert_eq!(
        profile.natives(),
        [Native { name: "Optimize".into(), parameters: vec![Shape::Type("Function".into())] }]
    );
}

#[test]
fn mistakes_are_named() {
    for (text, expected) in [
        ("flags = [", "line 1"),
        ("flag = []", "unknown field `flag`"),
        ("flags = '--reprl'", "flags"),
        ("crash_patterns = ['(']", "bad pattern `(`"),
        ("optional_flags = { '--x' = 2 }", "`--x` must be between 0 and 1"),
    ] {
        let message = load(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
    assert!(Profile::load("v8").unwrap_err().to_string().contains("generic, quickjs, d8, spidermonkey, jsc"));
}
