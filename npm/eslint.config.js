const js = require("@eslint/js");
const typescript = require("typescript-eslint");

// The type check finds undefined names, and knows Node.js's globals.
module.exports = typescript.config(
  // Idioms are data, with holes and labels that no linter expects.
  { ignores: ["npm/vendor", "crates/generate/idioms"] },
  // The panel has rules of its own.
  { ignores: ["crates/server/panel"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" }, rules: { "no-undef": "off" } },
  {
    // These run in the engine under test. They are joined into one script, and keep to ES5, whose `catch` needs a name.
    files: ["crates/{campaign,engine,generate,service}/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-empty": ["error", { allowEmptyCatch: true }],
      "no-unused-vars": ["error", { vars: "local", caughtErrors: "none" }],
    },
  },
  // Each `NAME` is a template for several functions.
  { files: ["crates/service/stand-ins/*.js"], rules: { "no-redeclare": "off" } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommended],
    // Live values are whatever the code under test makes.
    rules: { "@typescript-eslint/no-explicit-any": "off" },
  },
  // Projects to fuzz, which use whatever a user's project might.
  { files: ["**/fixtures/**/*.ts"], rules: { "@typescript-eslint/no-namespace": "off" } },
);
