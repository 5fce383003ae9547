import { describeCause } from "../../src/base/errors.ts";
import type { Session } from "../../src/cli/replay/types.ts";
import { element, setText, styleSheet } from "../../src/inspector/dom.ts";
import { HostPager } from "../../src/inspector/host-pager.ts";
import { keepButtonsUnfocused } from "../../src/inspector/input.ts";
import { TIMELINE_STYLES } from "../../src/inspector/styles.ts";
import { legend, Timeline } from "../../src/inspector/timeline.ts";
import { openRecording } from "../../src/recording/index.ts";
import { download, notify } from "./notices.ts";
import { Past } from "./past.ts";
import { openStage, type Stage } from "./stage.ts";
import { Transport } from "./transport.ts";

const HOSTS_PER_PAGE = 6;

async function main(): Promise<void> {
  document.adoptedStyleSheets = [styleSheet(TIMELINE_STYLES)];
  const session: Session = JSON.parse(new TextDecoder().decode(await download("session.json")));
  const recording = openRecording(await download("recording"));
  setText(document.getElementById("file") as Node, session.file);
  for (const notice of session.notices) notify(notice);

  const pager = new HostPager(HOSTS_PER_PAGE);
  pager.setHosts(recording.hosts());
  const timeline = new Timeline();
  const transport = new Transport(recording.duration);
  const past = new Past(recording);
  const tracks = element("div", "tracks", pager.element, timeline.element, legend(["cosmetic", "gameplay", "claim"]));
  document.querySelector("main")?.append(tracks);
  document.body.append(transport.element);
  keepButtonsUnfocused(document.body);

  let stage: Stage | undefined;
  let drawn = "";
  const redraw = () => {
    drawn = "";
  };
  requestAnimationFrame(function onFrame(milliseconds) {
    requestAnimationFrame(onFrame);
    const time = transport.advance(milliseconds / 1000);
    const wanted = JSON.stringify([time, pager.shown, tracks.clientWidth, tracks.clientHeight]);
    if (wanted === drawn) return;
    drawn = wanted;
    const present = new Set(recording.hosts(time));
    const range = past.rangeAround(time);
    timeline.draw(past.histories(pager.shown, range, present), range);
    stage?.draw(pager.shown.map((id) => ({ id, layers: present.has(id) ? recording.layersAt(id, time) : undefined })));
  });
  if (!session.skeleton) return;
  stage = await openStage(session.skeleton, redraw);
  tracks.before(stage.element);
  redraw();
}

main().catch((error) => notify(describeCause(error)));
