const ask = (request) => os.file.readFile("/espalier:" + request);

ignoreUnhandledRejections();

serve(() => {
  // Unlike `newGlobal`, this gives the standard classes and none of the shell's functions.
  const global = evalcx("");
  evaluate(FURNISH, { global })(say, { gc: () => gc(), minorgc: () => minorgc(), detachArrayBuffer });
  return (source) => {
    ask("open");
    try {
      evaluate(source, { global, noScriptRval: true });
    } finally {
      drainJobQueue();
      ask("close");
    }
  };
});
