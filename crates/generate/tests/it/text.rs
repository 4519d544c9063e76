use espalier_ast::string::{escape, escape_units, unescape};
use espalier_generate::text::{self, NumberKind, RegExpPart, TextKind};
use espalier_generate::weights::Weights;
use fastrand::Rng;

use crate::node;

/// Checks that the JavaScript function `test` passes at least `share` of `count` generated expressions.
#[track_caller]
fn check(count: usize, share: f64, test: &str, mut generate: impl FnMut(&mut Rng) -> String) {
    let mut rng = Rng::with_seed(1);
    let mut session = node::Session::start(&format!("expression => ({test})(eval(expression))"));
    let failures: Vec<String> = (0..count).map(|_| generate(&mut rng)).filter(|case| !session.passes(case)).collect();
    let passed = 1.0 - failures.len() as f64 / count as f64;
    assert!(passed >= share, "{passed} pass {test}, but not:\n{}", failures[..failures.len().min(40)].join("\n"));
}

fn quoted(escaped: &str) -> String {
    format!("\"{escaped}\"")
}

fn without(parts: &[RegExpPart]) -> Weights<RegExpPart> {
    let mut weights = Weights::default();
    parts.iter().for_each(|&part| weights.set(part, 0.0));
    weights
}

fn known_to_node_20() -> Weights<RegExpPart> {
    without(&[RegExpPart::Modifiers, RegExpPart::DuplicateName])
}

fn regexp_with_subject(rng: &mut Rng, pattern: &str, flags: &str) -> String {
    format!(r#"["{}", "{flags}", "{}"]"#, escape(pattern), text::subject(rng, pattern, flags))
}

const MATCHES: &str = "([pattern, flags, subject]) => RegExp(pattern, flags).test(subject)";

#[test]
fn strings_are_valid_in_their_languages() {
    let weights = known_to_node_20();
    for (kind, test) in [
        (TextKind::Long, "s => s.length >= 200 && s.length <= 1025"),
        (TextKind::Number, "s => !isNaN(s)"),
        (TextKind::Integer, "s => String(BigInt(s))"),
        (TextKind::Json, "s => [JSON.parse(s)]"),
        (TextKind::Date, "s => !isNaN(Date.parse(s))"),
        (TextKind::Uri, "s => decodeURIComponent(s)"),
        (TextKind::Base64, "s => [atob(s)]"),
        (TextKind::Hex, "s => Buffer.from(s, 'hex').length * 2 == s.length"),
        (TextKind::Pattern, "s => ['', 'u', 'v'].map(flags => RegExp(s, flags))"),
        (TextKind::Flags, "s => RegExp('', s)"),
    ] {
        check(1500, 1.0, test, |rng| quoted(&text::string(rng, kind, &weights)));
    }
}

#[test]
fn strings_and_their_near_misses_differ_and_are_in_escaped_form() {
    let mut rng = Rng::with_seed(1);
    for &kind in TextKind::ALL {
        for _ in 0..300 {
            let valid = text::string(&mut rng, kind, &Weights::default());
            let damaged = text::damage(&mut rng, &valid);
            assert_ne!(valid, damaged);
            assert_eq!(escape_units(unescape(&valid)), valid);
            assert_eq!(escape_units(unescape(&damaged)), damaged);
        }
    }
}

#[test]
fn regular_expressions_are_valid_literals() {
    let weights = known_to_node_20();
    check(10_000, 1.0, "source => eval(source) instanceof RegExp", |rng| {
        let text::RegExp { pattern, flags } = text::regexp(rng, &weights);
        quoted(&escape(&format!("/{pattern}/{flags}")))
    });
}

#[test]
fn regular_expressions_stay_valid_under_any_weights() {
    check(5000, 1.0, "([pattern, flags]) => RegExp(pattern, flags)", |rng| {
        let mut weights = known_to_node_20();
        for &part in RegExpPart::ALL {
            weights.set(part, weights.get(part) * [0.0, 0.0, 1.0, 30.0][rng.usize(..4)]);
        }
        let text::RegExp { pattern, flags } = text::regexp(rng, &weights);
        regexp_with_subject(rng, &pattern, &flags)
    });
}

#[test]
fn a_part_appears_unless_its_weight_is_zero() {
    for (part, mark) in [
        (RegExpPart::Lookbehind, "(?<="),
        (RegExpPart::Lookahead, "(?!"),
        (RegExpPart::NamedGroup, "(?<name>"),
        (RegExpPart::NamedReference, "\\k<"),
        (RegExpPart::Group, "(?:a"),
        (RegExpPart::Modifiers, "(?i"),
        (RegExpPart::Property, "Script="),
        (RegExpPart::StringProperty, "RGI_"),
        (RegExpPart::SetOperation, "]&&"),
        (RegExpPart::Legacy, "{,1}"),
        (RegExpPart::FlagV, "/gv"),
    ] {
        let appears = |weights| {
            let mut rng = Rng::with_seed(1);
            let mut literals = (0..5000).map(|_| text::regexp(&mut rng, &weights));
            literals.any(|literal| format!("{}/{}", literal.pattern, literal.flags).contains(mark))
        };
        assert!(appears(Weights::default()) && !appears(without(&[part])), "{part}");
    }
}

#[test]
fn subjects_match_generated_patterns() {
    let weights = known_to_node_20();
    // Some patterns, such as `a(?!)`, have no match at all.
    check(5000, 0.94, MATCHES, |rng| {
        let text::RegExp { pattern, flags } = text::regexp(rng, &weights);
        regexp_with_subject(rng, &pattern, &flags)
    });
}

#[test]
fn subjects_match_everyday_patterns() {
    let patterns = [
        (r"^[\w.+-]+@[a-z\d-]+\.[a-z]{2,}$", "i"),
        (r"(?<year>\d{4})-(0[1-9]|1[0-2])-\k<year>", "y"),
        (r#"(["'])(?:\\.|[^\\"'])*?\1"#, "g"),
        (r"\b(?:25[0-5]|1?\d?\d)\b", "g"),
        (r"(?<=\$)\d+(?=\.\d\d)", ""),
        (r"^\s*#.*$", "gm"),
        (r"[\p{L}--[a-z]]\ud83d\ude00[\q{ab|c}&&\q{ab}]", "v"),
        (r"\101\cJ\x41\u{2}]{", ""),
    ];
    check(2000, 1.0, MATCHES, |rng| {
        let (pattern, flags) = patterns[rng.usize(..patterns.len())];
        regexp_with_subject(rng, pattern, flags)
    });
}

#[test]
fn any_text_has_a_short_subject() {
    let mut rng = Rng::with_seed(1);
    let mut patterns = vec!["(".repeat(100_000), "[".repeat(100_000), "((a{9999999999}){999}\\2{999}){999}".to_owned()];
    for _ in 0..5000 {
        let valid = escape(&text::regexp(&mut rng, &Weights::default()).pattern);
        patterns.push(String::from_utf16_lossy(&unescape(&text::damage(&mut rng, &valid)).collect::<Vec<_>>()));
    }
    for pattern in patterns {
        for flags in ["", "giu", "v"] {
            assert!(unescape(&text::subject(&mut rng, &pattern, flags)).count() < 10_000, "{pattern}");
        }
    }
}

const PROGRAM: &str = r#"const v0 = [0, 7, 1234, 0.5, 1e+21, 1.5e-7, 255n, "It's \"A\"\n\u00e9\u0000\ud83d\ude00\ud800\\"];
let v1 = `a ${v0[1] / 2} "${{ v2: `/ ${10}` }.v2}" \${ ; 1`;
function f2(v3, v4 = / [/"] 1/.source) {
  for (let v5 = 0; v5 < 3; v5++);
  v3++;
  return [v3, v4, (12).toFixed(1)];
}
v1 += f2(8);
[v0.map((v6) => typeof v6 + v6), v1].join();
"#;

#[test]
fn respelling_keeps_the_meaning() {
    let test = format!("s => s != {0} && eval(s) === eval({0})", quoted(&escape(PROGRAM)));
    check(2000, 1.0, &test, |rng| quoted(&escape(&text::respell(rng, PROGRAM))));
}

#[test]
fn damaged_programs_are_mostly_invalid() {
    let test = "s => { try { Function(s); } catch (error) { return error instanceof SyntaxError; } }";
    check(1000, 0.6, test, |rng| quoted(&text::damage(rng, &escape(PROGRAM))));
}

#[test]
fn numbers_are_literals() {
    let mut rng = Rng::with_seed(1);
    for &kind in NumberKind::ALL {
        assert!((0..5000).map(|_| text::number(&mut rng, kind)).all(|value| value >= 0.0 && value.is_sign_positive()));
    }
    check(3000, 1.0, "value => typeof value == 'bigint' && value >= 0", |rng| {
        let kind = NumberKind::ALL[rng.usize(..NumberKind::COUNT)];
        text::bigint(rng, kind) + "n"
    });
}
