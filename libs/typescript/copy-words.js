// Copies the one catalogue of words, which the Python SDK holds, into a module for each language.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const source = new URL("../tapete_client/words/", import.meta.url);
const target = new URL("src/gen/words/", import.meta.url);
const languages = readdirSync(source)
  .filter((name) => name.endsWith(".json"))
  .map((name) => name.slice(0, -".json".length))
  .sort();

function write(name, text) {
  writeFileSync(
    new URL(name, target),
    `import type { Catalogue } from "../../words/catalogue.js";\n${text}\n`,
  );
}

mkdirSync(target, { recursive: true });
for (const language of languages) {
  write(
    `${language}.ts`,
    `export const catalogue: Catalogue = ${readFileSync(new URL(`${language}.json`, source))};`,
  );
}
const loaders = languages.map((language) => `"${language}": () => import("./${language}.js")`);
write(
  "index.ts",
  `export const LOADERS: Record<string, () => Promise<{ catalogue: Catalogue }>> = { ${loaders} };`,
);
