// Reads a project with TypeScript's checker. It never runs the project's code.

const { serve } = require("../channel.js");
const { describe } = require("./describe.js");
const { mend } = require("./mend.js");
const { Project } = require("./project.js");

/** @type {Project} */
let project;

void serve(0, 1, {
  /** @param {import("../protocol").Selection} selection */
  describe(selection) {
    project = new Project(selection);
    return describe(project);
  },
  /** @param {{ files: { path: string, text: string }[] }} request */
  transpile: ({ files }) => files.map(({ path, text }) => project.transpile(path, text)),
  /** @param {{ files: import("../protocol").Draft[] }} request */
  mend: ({ files }) => mend(project, files),
});
