import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["src/schema.d.ts", ".test/"] },
  js.configs.recommended,
  ts.configs.strict,
  ts.configs.stylistic,
  {
    plugins: { "react-hooks": hooks },
    rules: {
      eqeqeq: ["error", "smart"],
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "[name=/^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: "Names come from users' files, so they must reach the page as text.",
        },
      ],
    },
  },
);
