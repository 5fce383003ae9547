import { chromium } from "playwright-core";
import { findProgram } from "../../scripts/programs.mjs";

const executablePath = findProgram("chromium");
export const hasChromium = executablePath !== undefined;

/** Headless, with WebGL in software, and able to reach loopback only. */
export function launchChromium() {
  return chromium.launch({
    executablePath,
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });
}

/** Opens `url`. `errors` collects what the page throws or logs as an error. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return { page, errors };
}
