// Finds the programs that some tests need, and installs them where that is ours to do.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const PROGRAMS = {
  chromium: { names: ["chromium", "chromium-browser", "google-chrome"], debianPackages: ["chromium"] },
  // Firefox has no WebGL of its own in software, and uses Mesa's.
  firefox: {
    names: ["firefox-esr", "firefox"],
    debianPackages: ["firefox-esr", "libgl1", "libegl1", "libgl1-mesa-dri"],
  },
  xvfb: { names: ["Xvfb"], debianPackages: ["xvfb"] },
  redis: { names: ["redis-server"], debianPackages: ["redis-server"] },
};

/** The program's path, or undefined when it is not on the PATH. */
export function findProgram(program) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return PROGRAMS[program].names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** As `findProgram`, but root on Debian gets it installed, and anyone else is told how to get it. */
export function ensureProgram(program) {
  const { debianPackages } = PROGRAMS[program];
  const listed = debianPackages.join(" ");
  if (!findProgram(program) && process.getuid?.() === 0 && existsSync("/etc/debian_version")) {
    console.log(`Installing Debian's ${listed} with apt-get, for the tests that need it.`);
    const options = {
      stdio: ["ignore", "ignore", "inherit"],
      env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
    };
    spawnSync("apt-get", ["update"], options);
    spawnSync("apt-get", ["install", "-y", "--no-install-recommends", ...debianPackages], options);
  }
  const path = findProgram(program);
  if (!path) console.log(`Skipped: the tests that need ${program}. To run them: sudo apt-get install ${listed}`);
  return path;
}
