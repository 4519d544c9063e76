// The package's interface. Production code imports the decorators, so all else loads on first use.

/** The fuzzer reads decorators from the source, so at run time they do nothing. */
const inert = () => undefined;

/** @type {typeof import("./types").fuzz} */
exports.fuzz = async (
  input,
  threads,
  maxTime,
  methods,
  classes,
  files,
  source,
  dist,
  verbose,
  force,
  resultsOut = [],
) => {
  const flags = { input, threads, maxTime, methods, classes, files, source, dist, quiet: !verbose, force };
  return require("./fuzz.js").run(flags, resultsOut);
};
exports.fuzzArg = () => inert;
exports.fuzzProp = () => inert;
exports.fuzzArgType = () => inert;
exports.fuzzPropType = () => inert;
exports.fuzzMethod = inert;
exports.fuzzSkipMethod = inert;
exports.fuzzSkipArg = inert;
exports.fuzzSkipProp = inert;
