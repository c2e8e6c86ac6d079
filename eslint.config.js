import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ["examples/**"], languageOptions: { globals: globals.node } },
];
