const js = require("@eslint/js");
const typescript = require("typescript-eslint");

// The type check finds undefined names, and knows Node.js's globals.
module.exports = typescript.config(
  { ignores: ["npm/vendor"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" }, rules: { "no-undef": "off" } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommended],
    // Live values are whatever the code under test makes.
    rules: { "@typescript-eslint/no-explicit-any": "off" },
  },
);
