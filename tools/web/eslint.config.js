import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(js.configs.recommended, typescript.configs.recommended, {
  files: ["src/**/*.{ts,tsx}", "build.ts"],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/explicit-function-return-type": "error",
    // Text from a file or a link must stay text.
    "no-restricted-syntax": [
      "error",
      "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML|eval)$/]",
      "JSXIdentifier[name='dangerouslySetInnerHTML']",
    ],
  },
});
