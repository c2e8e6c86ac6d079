import js from "@eslint/js";
import globals from "globals";

// Patterns start at the top of the repository, where `npm run check` runs ESLint.
export default [
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["src/explore/page/tests/**", "benches/**"],
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
  },
  { files: ["examples/**"], languageOptions: { globals: globals.node } },
];
