// A project's configuration and files, and the compiler's work on them.

const fs = require("node:fs");
const path = require("node:path");
const ts = require("./compiler.js");

/** @import { CompilerOptions, SourceFile } from "typescript" */
/** @import { Selection } from "../protocol" */

const EXTENSIONS = [".ts", ".tsx", ".mts", ".cts"];
const NOT_SOURCE = /\.(d|test|spec|bench|config|stories)\.[cm]?tsx?$|(^|\/)(__\w+__|tests?|node_modules)\//;
const NO_INPUTS = [18002, 18003];

class Project {
  /** @param {Selection} selection */
  constructor(selection) {
    const { root, source } = selection;
    this.selection = selection;
    const usual = path.join(root, "src");
    this.sourceFolder = source ? path.resolve(root, source) : fs.existsSync(usual) ? usual : root;
    const { options, fileNames } = readConfiguration(path.join(root, "tsconfig.json"), this.sourceFolder);
    this.options = options;

    const generated = [selection.dist, selection.out].map((folder) => path.resolve(root, folder));
    const isSource = (/** @type {string} */ file) =>
      isInside(this.sourceFolder, file) &&
      EXTENSIONS.includes(path.extname(file)) &&
      !NOT_SOURCE.test(path.relative(this.sourceFolder, file)) &&
      !generated.some((folder) => isInside(folder, file) && !isInside(folder, this.sourceFolder));
    const listed = fileNames.filter(isSource);
    this.roots =
      listed.length > 0 ? listed : ts.sys.readDirectory(this.sourceFolder, EXTENSIONS, [], ["**/*"]).filter(isSource);
    if (this.roots.length === 0)
      throw new Error(`${this.sourceFolder} has no TypeScript source. Name its folder with --source`);
    this.ambient = fileNames.filter(
      (file) => file.endsWith(".d.ts") && !generated.some((folder) => isInside(folder, file)),
    );

    this.host = ts.createCompilerHost(options);
    this.host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
    this.host.getCurrentDirectory = () => root;
    this.program = ts.createProgram([...this.roots, ...this.ambient], options, this.host);
    this.files = this.program.getSourceFiles().filter((file) => this.owns(file));
  }

  /** @param {SourceFile} file */
  owns(file) {
    return !file.isDeclarationFile && !file.fileName.slice(this.selection.root.length).includes("/node_modules/");
  }

  /** @param {SourceFile} file */
  nameOf(file) {
    return path.relative(this.selection.root, file.fileName);
  }

  /** Where the build puts a file, whether or not it has run. @param {SourceFile} file */
  builtPath(file) {
    const { root, dist } = this.selection;
    const name = path.relative(this.sourceFolder, file.fileName).replace(/\.([cm]?)tsx?$/, ".$1js");
    return path.resolve(root, dist, name);
  }

  /** @param {SourceFile} file */
  isSelected(file) {
    const filter = new RegExp(this.selection.files ?? "");
    return this.roots.includes(file.fileName) && (filter.test(this.builtPath(file)) || filter.test(file.fileName));
  }

  /** @param {SourceFile} file @returns {Record<string, string>} */
  importsOf(file) {
    // The most lenient rules, since a project that only a bundler has seen may keep to no others.
    const options = { ...this.options, moduleResolution: ts.ModuleResolutionKind.Bundler };
    const entries = ts.preProcessFile(file.text, true, true).importedFiles.flatMap(({ fileName }) => {
      const found = ts.resolveModuleName(fileName, file.fileName, options, this.host).resolvedModule;
      const target = found && this.program.getSourceFile(found.resolvedFileName);
      return target && this.owns(target) ? [[fileName, this.nameOf(target)]] : [];
    });
    return Object.fromEntries(entries);
  }

  /** How a test spells the extension of a source file. @returns {"bare" | "js" | "ts"} */
  importStyle() {
    const { allowImportingTsExtensions, rewriteRelativeImportExtensions, module = ts.ModuleKind.None } = this.options;
    if (allowImportingTsExtensions || rewriteRelativeImportExtensions) return "ts";
    return module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext ? "js" : "bare";
  }

  /** Turns one file into CommonJS, whatever its types say. @param {string} name @param {string} text */
  transpile(name, text) {
    if (name.endsWith(".json")) return `module.exports = ${text}`;
    const { target = ts.ScriptTarget.ES2022, experimentalDecorators, emitDecoratorMetadata, jsx } = this.options;
    const compilerOptions = {
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.CommonJS,
      useDefineForClassFields: this.options.useDefineForClassFields ?? target >= ts.ScriptTarget.ES2022,
      esModuleInterop: true,
      removeComments: true,
      experimentalDecorators,
      emitDecoratorMetadata,
      jsx: jsx === ts.JsxEmit.React ? jsx : ts.JsxEmit.ReactJSX,
    };
    const fileName = name.endsWith("x") ? "module.tsx" : "module.ts";
    const transformers = text.includes("import.meta") ? { before: [renameImportMeta] } : undefined;
    const jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
    return ts.transpileModule(text, { compilerOptions, fileName, transformers, jsDocParsingMode }).outputText;
  }

  /** The project with more files, which are not on disk. @param {{ path: string, text: string }[]} files */
  programWith(files) {
    const texts = new Map(files.map((file) => [file.path, file.text]));
    /** @type {import("typescript").CompilerHost} */
    const host = {
      ...this.host,
      directoryExists: undefined,
      fileExists: (name) => texts.has(name) || this.host.fileExists(name),
      getSourceFile: (name, language) => {
        const text = texts.get(name);
        if (text !== undefined) return ts.createSourceFile(name, text, language);
        return this.program.getSourceFile(name) ?? this.host.getSourceFile(name, language);
      },
    };
    return ts.createProgram([...texts.keys(), ...this.roots, ...this.ambient], this.options, host);
  }
}

/** @param {string} file @param {string} sourceFolder @returns {{ options: CompilerOptions, fileNames: string[] }} */
function readConfiguration(file, sourceFolder) {
  const always = { noEmit: true, skipLibCheck: true, noCheck: false, composite: false, ignoreDeprecations: "6.0" };
  if (!fs.existsSync(file)) {
    const target = ts.ScriptTarget.ESNext;
    return {
      options: { ...always, strict: true, target, module: ts.ModuleKind.Preserve, types: ["node"] },
      fileNames: [],
    };
  }
  const { config, error } = ts.readConfigFile(file, ts.sys.readFile);
  if (error) {
    const line = error.file ? `:${error.file.getLineAndCharacterOfPosition(error.start ?? 0).line + 1}` : "";
    throw new Error(`${file}${line}: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`);
  }
  const parsed = ts.parseJsonConfigFileContent(config, ts.sys, path.dirname(file), always, file);
  const { options, fileNames, errors, projectReferences = [] } = parsed;
  // Some only point at others: one for the source, one for the tools.
  const hasSource = (/** @type {string[]} */ names) => names.some((name) => isInside(sourceFolder, name));
  for (const reference of fileNames.length === 0 ? projectReferences : []) {
    const referenced = readConfiguration(ts.resolveProjectReferencePath(reference), sourceFolder);
    if (hasSource(referenced.fileNames)) return referenced;
  }
  for (const { code, messageText } of errors) {
    if (!NO_INPUTS.includes(code))
      console.error(`warning: tsconfig.json: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  }
  // Most projects were written under the defaults before version 6. Of the global types, only Node.js's are worth their time.
  return { options: { types: ["node"], strict: false, ...options }, fileNames };
}

/** Whether there is an `await` outside all functions. @param {import("typescript").Node} node @returns {boolean} */
function awaitsAtTopLevel(node) {
  if (ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && node.awaitModifier)) return true;
  return !ts.isFunctionLike(node) && (ts.forEachChild(node, awaitsAtTopLevel) ?? false);
}

/** @param {string} folder @param {string} file */
function isInside(folder, file) {
  return `${file}/`.startsWith(`${folder}/`);
}

/** CommonJS has no `import.meta`, so the loader passes one in. @type {import("typescript").TransformerFactory<SourceFile>} */
const renameImportMeta = (context) => (file) => {
  /** @type {import("typescript").Visitor} */
  const visit = (node) =>
    ts.isMetaProperty(node) && node.keywordToken === ts.SyntaxKind.ImportKeyword
      ? ts.factory.createIdentifier("__importMeta")
      : ts.visitEachChild(node, visit, context);
  return ts.visitEachChild(file, visit, context);
};

module.exports = { Project, awaitsAtTopLevel };
