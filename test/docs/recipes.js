import { readFileSync } from "node:fs";

/** The code blocks of a page of the manual. */
export function blocksOf(page, language) {
  const blocks = readFileSync(`docs/${page}`, "utf8").matchAll(new RegExp(`\`{3}${language}\n(.*?)\`{3}`, "gs"));
  return Array.from(blocks, ([, code]) => code);
}

/** The functions, classes and constants in capitals that a page declares, by name. `imports` stands in for its own. */
export function recipesOf(page, imports = {}) {
  const declaration = /^(?:function|class) .*?^}|^const [A-Z_]+ = .*?;$/gms;
  const code = blocksOf(page, "js")
    .flatMap((block) => block.match(declaration) ?? [])
    .join("\n");
  const names = Array.from(code.matchAll(/^(?:function|class|const) (\w+)/gm), ([, name]) => name);
  return new Function(...Object.keys(imports), `${code}\nreturn { ${names} };`)(...Object.values(imports));
}
