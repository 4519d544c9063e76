// The shell reads a path as a URL.
const ask = (request) => readFile("/espalier:" + encodeURIComponent(request));

// Each new global has the shell's functions, hidden from reflection. These reach files, make another global,
// block, or outlast the script.
const REMOVED = `
  read readFile readline write writeFile openFile load run checkSyntax $ $262 createGlobalObject runString quit
  setTimeout sleepSeconds waitForReport asyncTestStart startSamplingProfiler disableRichSourceInfo
  setUnhandledRejectionCallback failNextNewCodeBlock dropAllLocks`.trim().split(/\s+/);

serve(() => {
  const global = createGlobalObject(), { loadString, drainMicrotasks } = global;
  for (const name of REMOVED) delete global[name];
  // Under names that discovery can see.
  loadString(FURNISH)(say, { collectAll: fullGC, collectEden: edenGC, neverInline: noInline });
  return (source) => {
    ask("open");
    try {
      loadString(source);
    } finally {
      drainMicrotasks();
      ask("close");
    }
  };
});
