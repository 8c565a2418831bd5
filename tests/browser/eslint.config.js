import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, sourceType: "script" },
    rules: {
      // The scripts are joined, so one may use another's names. TypeScript checks those.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Names must stay text, and nothing may be stored.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc", "write", "cookie"].map((property) => ({ property })),
      ],
      "no-restricted-globals": ["error", "localStorage", "sessionStorage", "indexedDB", "caches"],
    },
  },
];
