use std::fs;

use espalier_typescript::Framework;

use crate::{Project, fuzz};

const VITEST: &str = r#"export default { resolve: { alias: { "@": process.cwd() + "/src" } } };"#;
const JEST: &str = r#"{ "transform": { "ts$": ["ts-jest", { "diagnostics": false, "tsconfig": { "isolatedModules": true, "target": "es2022" } }] },
    "moduleNameMapper": { "^@/(.*)": "<rootDir>/src/$1" } }"#;

/// Every branch is covered, and the tests pass under each runner and the compiler with no way round their types.
fn check(project: &Project, frameworks: &[Framework]) {
    for &framework in frameworks {
        let folder = format!("test/{framework:?}");
        let mut options = project.options(Some(framework));
        options.selection.out = folder.clone().into();
        let summary = fuzz(&options);
        let gaps: Vec<_> = summary.coverage.iter().filter(|row| !row.called || row.reached < row.branches).collect();
        assert!(gaps.is_empty(), "{gaps:#?}");
        assert_eq!((&summary.skipped, &summary.bugs), (&Vec::new(), &Vec::new()));
        for text in summary.written.iter().map(|path| fs::read_to_string(path).unwrap()) {
            assert!(!text.contains("@ts-ignore") && !text.contains("as any"), "{text}");
        }

        let files: Vec<_> = summary.written.iter().map(|path| path.to_str().unwrap()).collect();
        let (tool, flags): (_, &[&str]) = match framework {
            Framework::Vitest => ("vitest", &["run", "--sequence.shuffle"]),
            Framework::Jest => ("jest", &["--randomize", "-i"]),
            Framework::Mocha => ("mocha", &["--import=tsx"]),
            Framework::Node => ("tsx", &["--test"]),
        };
        project.run(tool, &[flags, &files].concat());
    }
    project.run("tsc", &[]);
}

#[test]
fn a_commonjs_project_with_every_kind_of_function_and_argument() {
    let project = Project::new("features");
    project.write("vitest.config.mjs", VITEST);
    project.write("jest.config.json", JEST);
    check(&project, &[Framework::Vitest, Framework::Jest, Framework::Mocha, Framework::Node]);
}

#[test]
fn es_modules_that_await_and_import_a_package_which_require_cannot_load() {
    let project = Project::new("modules");
    project.write("package.json", r#"{ "type": "module" }"#);
    project.write("../node_modules/only-esm/package.json", r#"{ "exports": { "import": "./index.mjs" } }"#);
    project.write("../node_modules/only-esm/index.mjs", "export const double = await ((n) => 2 * n);");
    project.write("../node_modules/only-esm/index.d.mts", "export function double(n: number): number;");
    check(&project, &[Framework::Vitest, Framework::Mocha, Framework::Node]);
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
