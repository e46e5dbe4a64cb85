import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".uv", ".venv", "build"] },
  js.configs.recommended,
  {
    files: ["assets/**/*.js", "assets/**/*.mjs", "tests/**/*.js"],
    languageOptions: {
      sourceType: "module",
      globals: {
        ...globals.browser,
        Plotly: "readonly",
        React: "readonly",
        ReactDOM: "readonly",
        dash_ag_grid: "readonly",
        dash_clientside: "readonly",
      },
    },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
