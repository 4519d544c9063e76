use espalier_typescript::Framework;

use crate::{Project, fuzz};

const VITEST: &str = r#"export default { resolve: { alias: { "@": process.cwd() + "/src" } } };"#;
const JEST: &str = r#"{ "transform": { "ts$": ["ts-jest", { "diagnostics": false, "tsconfig": { "isolatedModules": true, "target": "es2022" } }] },
    "moduleNameMapper": { "^@/(.*)": "<rootDir>/src/$1" } }"#;

#[test]
fn every_branch_is_covered_and_the_tests_pass_under_each_runner() {
    let project = Project::new("features");
    project.write("vitest.config.mjs", VITEST);
    project.write("jest.config.json", JEST);
    let runners: [(_, _, &[&str]); 4] = [
        (Framework::Vitest, "vitest", &["run", "--sequence.shuffle", "test/Vitest"]),
        (Framework::Jest, "jest", &["--randomize", "-i", "test/Jest"]),
        (Framework::Mocha, "mocha", &["--import=tsx", "test/Mocha/*.test.ts"]),
        (Framework::Node, "tsx", &["--test", "test/Node/shapes.test.ts", "test/Node/values.test.ts"]),
    ];
    for (framework, tool, arguments) in runners {
        let mut options = project.options(Some(framework));
        options.selection.out.push(format!("{framework:?}"));
        let summary = fuzz(&options);
        let gaps: Vec<_> = summary.coverage.iter().filter(|row| !row.called || row.reached < row.branches).collect();
        assert!(
            gaps.is_empty() && summary.skipped.is_empty() && summary.bugs.is_empty(),
            "{gaps:?} {:?} {:?}",
            summary.skipped,
            summary.bugs
        );
        project.run(tool, arguments);
    }
    project.run("tsc", &[]);
}

#[test]
fn a_rerun_only_adds_and_an_edited_file_is_left_alone() {
    let project = Project::new("small");
    let options = project.options(Some(Framework::Node));
    let source = |extra: &str| {
        project
            .write("src/sign.ts", &format!("export function sign(n: number) {{ {extra} return n < 0 ? '-' : '+'; }}"))
    };
    let differences = || espalier_typescript::replay(&options, &|_| ()).unwrap().changed.len();

    fuzz(&options);
    let first = project.read("test/sign.test.ts");
    source("if (n === 4242) return 'new';");
    assert_eq!((differences(), fuzz(&options).new_cases), (0, 1));
    let second = project.read("test/sign.test.ts");
    assert!(second.strip_prefix(&first).unwrap().contains("sign(4242)"), "{second}");

    let edited = second + "// mine\n";
    project.write("test/sign.test.ts", &edited);
    source("if (n === 4242) return 'changed'; if (n === 777) return 'newer';");
    assert_eq!((differences(), fuzz(&options).changed.len()), (1, 1));
    assert_eq!(project.read("test/sign.test.ts"), edited);
    assert!(project.read("test/sign.2.test.ts").contains("sign(777)"));
}
