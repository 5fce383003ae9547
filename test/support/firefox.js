import { spawn } from "node:child_process";
import { once } from "node:events";
import { launch } from "puppeteer-core";
import { findProgram } from "../../scripts/programs.mjs";

const [executablePath, xvfb] = [findProgram("firefox"), findProgram("xvfb")];
export const hasFirefox = executablePath !== undefined && xvfb !== undefined;

/** Headless Firefox has no WebGL, so it gets a virtual screen. Every name that it looks up leads to loopback. */
export async function launchFirefox() {
  const screen = spawn(xvfb, ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x640x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const [display] = await once(screen.stdout, "data", { signal: AbortSignal.timeout(60_000) });
    const browser = await launch({
      browser: "firefox",
      executablePath,
      headless: false,
      defaultViewport: { width: 400, height: 480 },
      timeout: 90_000,
      env: { ...process.env, DISPLAY: `:${String(display).trim()}`, WAYLAND_DISPLAY: "", MOZ_ENABLE_WAYLAND: "0" },
      extraPrefsFirefox: {
        "webgl.force-enabled": true,
        "network.dns.forceResolve": "127.0.0.1",
        "network.proxy.type": 0,
        // Frames are drawn in software, and a few are enough.
        "layout.frame_rate": 5,
      },
    });
    return { browser, close: () => browser.close().finally(() => screen.kill()) };
  } catch (error) {
    screen.kill();
    throw error;
  }
}
