import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { manifest, root } from "./pack.mjs";

const REPORTS = join(root, "api");

/** Compares each subpath's declarations with its report in api/, so that no change of the API goes unseen. */
export function check({ update }) {
  const folder = mkdtempSync(join(tmpdir(), "playhead-api-"));
  try {
    const problems = writeReports(folder);
    const summary = `${readdirSync(folder).length} reports`;
    if (update && problems.length === 0) {
      rmSync(REPORTS, { recursive: true, force: true });
      cpSync(folder, REPORTS, { recursive: true });
    }
    mkdirSync(REPORTS, { recursive: true });
    const diff = spawnSync("git", ["diff", "--no-index", "--ignore-cr-at-eol", REPORTS, folder], { encoding: "utf8" });
    if (diff.status !== 0) {
      problems.push(
        diff.stdout,
        "The API differs from api/. If that is meant: node scripts/check-package.mjs --update",
      );
    }
    return { summary, problems };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function writeReports(folder) {
  const entries = Object.entries(manifest.exports)
    .map(([subpath, target]) => [subpath, target.default ?? target])
    .filter(([, file]) => file.endsWith(".js"))
    .map(([subpath, file]) => ({ subpath, types: join(root, file.replace(/\.js$/, ".d.ts")) }));
  const files = entries.map(({ types }) => types);
  const configs = entries.map((entry) => configure(entry, files, folder));
  const compilerState = CompilerState.create(configs[0], { additionalEntryPoints: files });
  const problems = new Set();
  const messageCallback = (message) => {
    message.handled = true;
    if (message.logLevel === "error") problems.add(message.formatMessageWithLocation(root));
  };
  for (const config of configs) Extractor.invoke(config, { compilerState, localBuild: true, messageCallback });
  dropRepeats(configs.map(({ reportFolder, reportConfigs }) => join(reportFolder, reportConfigs[0].fileName)));
  return [...problems];
}

/** A type that is not exported is API all the same. Each stands in the first report that names it, and in no other. */
function dropRepeats(reports) {
  const seen = new Set();
  for (const report of reports) {
    const blocks = readFileSync(report, "utf8").split(/^(?=\/\/ (?:@public|\(No @))/m);
    const isOwn = (block) => !block.startsWith("// @") || /^export /m.test(block) || !seen.has(block);
    writeFileSync(report, blocks.filter(isOwn).join(""));
    for (const block of blocks) seen.add(block.replace(/^export /m, ""));
  }
}

function configure({ subpath, types }, files, folder) {
  const compilerOptions = { target: "es2022", module: "nodenext", strict: true, skipLibCheck: true, types: ["node"] };
  const configObject = {
    projectFolder: root,
    mainEntryPointFilePath: types,
    newlineKind: "lf",
    compiler: { overrideTsconfig: { compilerOptions, files } },
    apiReport: {
      enabled: true,
      reportFileName: subpath === "." ? manifest.name : subpath.slice(2),
      reportFolder: folder,
      reportTempFolder: folder,
      includeForgottenExports: true,
    },
    messages: { compilerMessageReporting: { default: { logLevel: "error" } } },
  };
  return ExtractorConfig.prepare({ configObject, packageJsonFullPath: join(root, "package.json") });
}
