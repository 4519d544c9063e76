// Puts the catalog together: exports, their types, and which calls make which objects.

const fs = require("node:fs");
const { ApiFinder } = require("./apis.js");
const ts = require("./compiler.js");
const { Platform } = require("./platform.js");
const { awaitsAtTopLevel } = require("./project.js");
const { alternatives, isClassInstance, isObject, lineage, nameOf, resolveAlias } = require("./symbols.js");
const { TypeTable } = require("./types.js");

/** @import * as TS from "typescript" */
/** @import { Access, Catalog } from "../protocol" */
/** @import { Project } from "./project.js" */

/** @param {Project} project @returns {Catalog} */
function describe(project) {
  const exported = findExports(project);
  const table = new TypeTable(project, exported);
  const finder = new ApiFinder(table);
  for (const [symbol, access] of exported) if (access.path.length === 1) finder.addValue(symbol, access);
  // Describing a class meets more types, and the loop sees those too.
  for (const { type } of table.objects) {
    for (const symbol of lineage(table.checker, type)) if (symbol.flags & ts.SymbolFlags.Class) finder.addClass(symbol);
  }
  connect(table, finder);
  const platform = new Platform(table, finder.apis);
  platform.addMakers(finder.classes);
  if (table.constructorTypes.length > 0) offerClasses(table, [...finder.addClasses(), ...platform.addClasses()]);

  const defaults = [...exported].filter(([, { path }]) => path.join() === "default");
  const defaultNames = new Map(defaults.map(([symbol, { file }]) => [file, nameOf(symbol)]));
  const files = project.files.map((file) => ({
    path: project.nameOf(file),
    text: file.text,
    built: fs.existsSync(project.builtPath(file)) ? project.builtPath(file) : file.fileName,
    selected: project.isSelected(file),
    imports: project.importsOf(file),
    awaits: awaitsAtTopLevel(file),
    defaultName: defaultNames.get(project.nameOf(file)),
  }));
  const { apis, classes } = finder;
  const { options, sourceFolder } = project;
  const { types, decorated } = table;
  const strictNulls = options.strictNullChecks ?? options.strict ?? false;
  return { files, types, apis, classes, importStyle: project.importStyle(), sourceFolder, strictNulls, decorated };
}

/** Each exported symbol once, from the file that declares it where that exports it. @param {Project} project */
function findExports(project) {
  const checker = project.program.getTypeChecker();
  /** @type {Map<TS.Symbol, Access>} */
  const found = new Map();
  /** @param {TS.Symbol} owner @param {TS.SourceFile} file @param {string[]} path */
  const visit = (owner, file, path) => {
    for (const entry of checker.getExportsOfModule(owner)) {
      const symbol = resolveAlias(checker, entry);
      const home = symbol.declarations?.[0];
      if (!home || ts.isSourceFile(home) || entry.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration)) continue;
      const known = found.get(symbol);
      const access = { file: project.nameOf(file), path: [...path, entry.name] };
      if (known && (home.getSourceFile() !== file || (known.file === access.file && known.path[0] !== "default")))
        continue;
      found.set(symbol, access);
      if (symbol.flags & ts.SymbolFlags.ValueModule) visit(symbol, file, access.path);
    }
  };
  for (const file of project.files) {
    const module = checker.getSymbolAtLocation(file);
    if (module && !file.fileName.endsWith(".json")) visit(module, file, []);
  }
  return found;
}

/** Gives each object type the calls that make it, and those that can be made on it. @param {TypeTable} table @param {ApiFinder} finder */
function connect({ checker, objects }, { apis, results, members }) {
  /** @type {Map<TS.Symbol | TS.Type, number[]>} */
  const makers = new Map();
  /** What could stand for an interface without saying so. @type {number[]} */
  const candidates = [];
  results.forEach((result, index) => {
    const { form, skipped } = apis[index];
    // A result of a parameter's own type is no new way to make one.
    if (skipped || (result.isUnion() ? result.types : [result]).some((type) => type.isTypeParameter())) return;
    const kinds = alternatives(checker, result).filter(
      (type) => isObject(type) && type.getConstructSignatures().length === 0,
    );
    // Instances of one anonymous or generic shape share a symbol but little else.
    const keys = kinds.flatMap((type) => [type, ...[...lineage(checker, type)].filter(isNominal)]);
    for (const key of new Set(keys)) makers.set(key, [...(makers.get(key) ?? []), index]);
    if (form === "constructor" || form === "constant") candidates.push(index);
  });

  for (const { entry, type } of objects) {
    const properties = checker.getPropertiesOfType(type);
    const hasMethods = properties.some((property) => property.flags & ts.SymbolFlags.Method);
    const symbol = entry.literal ? type.getSymbol() : [...lineage(checker, type)].find(isNominal);
    const isNamed = symbol && isNominal(symbol) && (hasMethods || !entry.literal);
    entry.makers = [...(makers.get(isNamed ? symbol : type) ?? [])];
    if (hasMethods && !isClassInstance(type)) {
      const fitting = candidates.filter((index) => checker.isTypeAssignableTo(results[index], type));
      entry.makers = [...new Set([...entry.makers, ...fitting])];
    }
    for (const index of properties.flatMap(
      ({ declarations }) => (declarations && members.get(declarations[0])) ?? [],
    )) {
      const { form, skipped } = apis[index];
      if (form === "field") entry.fields.push(index);
      else if (form !== "getter" && !skipped) entry.methods.push(index);
    }
  }
}

/** Gives each type that takes a class the classes that fit. @param {TypeTable} table @param {{ api: number, type: TS.Type }[]} classes */
function offerClasses({ checker, constructorTypes }, classes) {
  for (const { entry, type: wanted } of constructorTypes) {
    // The compiler would infer a type parameter from the class, and so take any.
    const takesAny = wanted.getConstructSignatures().some((signature) => signature.getReturnType().isTypeParameter());
    entry.makers = classes
      .filter(({ type }) => takesAny || checker.isTypeAssignableTo(type, wanted))
      .map(({ api }) => api);
  }
}

/** @param {TS.Symbol} symbol */
function isNominal(symbol) {
  return (symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface)) !== 0;
}

module.exports = { describe };
