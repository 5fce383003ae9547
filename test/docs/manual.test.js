// Holds the manual's lists to the source.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../../src/base/limits.ts";

const read = (path) => readFileSync(path, "utf8");
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending) && !name.includes("node_modules"))
    .map((name) => join(folder, name));
const matches = (text, pattern) => Array.from(text.matchAll(pattern), ([, found]) => found);
const prose = (path) => read(path).replace(/```.*?```/gs, "");

test.each(["README.md", "examples/README.md", ...filesIn("docs", ".md")])("the links of %s lead somewhere", (page) => {
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const isBroken = (link) => {
    const [file, wanted] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    return (
      !existsSync(target) ||
      (wanted &&
        !matches(prose(target), /^#+ (.*)/gm)
          .map(anchor)
          .includes(wanted))
    );
  };
  expect(matches(prose(page), /\]\((?!https?:)([^)]+)\)/g).filter(isBroken)).toEqual([]);
});

test("the README links every page", () => {
  expect(filesIn("docs", ".md").filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("every error code is listed", () => {
  const source = filesIn("src", ".ts").map(read).join("\n");
  const codes = new Set(matches(source, /(?:PlayheadError|reportThrow|#report|#end)\(\s*"([a-z-]+)"/g));
  expect(codes.size).toBeGreaterThan(30);
  expect([...codes].filter((code) => !read("docs/errors.md").includes(`\`${code}\``))).toEqual([]);
});

test("every limit is listed with its default", () => {
  const rows = read("docs/limits.md").matchAll(/^\| `(\w+)` \| ([\d,]+) \|/gm);
  const listed = Array.from(rows, ([, name, value]) => [name, Number(value.replaceAll(",", ""))]);
  expect(Object.fromEntries(listed)).toEqual(DEFAULT_LIMITS);
});

test("every entry is listed with exactly what it exports", async () => {
  const { exports } = JSON.parse(read("package.json"));
  for (const path of Object.keys(exports).filter((each) => !each.endsWith(".json"))) {
    const entry = `playhead${path.slice(1)}`;
    const row = new RegExp(`^\\| \`${entry}\` \\|(.*?)\\|`, "m").exec(read("docs/api.md"))?.[1] ?? "";
    expect(matches(row, /`(\w+)`/g).sort(), entry).toEqual(Object.keys(await import(entry)).sort());
  }
});
