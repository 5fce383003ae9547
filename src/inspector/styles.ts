import { COLORS, TRACK_HEIGHT } from "./draw-track.ts";

/** For the pager, the timeline and its legend, inside an element of the class "panel". */
export const TIMELINE_STYLES = `
.panel { --muted: #97a2b8; --line: #ffffff1a; color: #e6ebf5; color-scheme: dark; font: 12px/1.4 system-ui, sans-serif;
  font-variant-numeric: tabular-nums; }
.panel * { box-sizing: border-box; scrollbar-width: thin; }
.panel [hidden] { display: none; }
.panel :is(button, select, input[type="search"]) { font: inherit; color: inherit; background: #252b39;
  border: 1px solid var(--line); border-radius: 6px; padding: 3px 9px; }
.panel button { cursor: pointer; }
.panel button:hover:enabled, .panel button[aria-pressed="true"] { background: #39435a; }
.panel button:disabled { opacity: 0.35; cursor: default; }
.pager { display: flex; gap: 6px; align-items: center; padding: 8px 12px; }
.pager input { flex: 1; min-width: 0; }
.count, .note, .legend, .track .name { color: var(--muted); }
.timeline { overflow-y: auto; min-height: 0; padding: 0 12px; }
.host { padding: 6px 0; border-top: 1px solid var(--line); }
.host h3 { display: flex; gap: 8px; margin: 0; font: inherit; font-weight: 600; }
.states, .transition { margin: 2px 0 0; font-size: 11px; overflow-wrap: anywhere; }
.transition { color: var(--muted); }
.note { font-weight: 400; white-space: nowrap; }
.name { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.track { display: grid; grid-template-columns: 64px minmax(0, 1fr); column-gap: 8px; align-items: center;
  margin-top: 4px; }
.track canvas { width: 100%; height: ${TRACK_HEIGHT}px; border-radius: 4px; background: #00000050; }
.ruler { position: sticky; top: 0; padding-left: 72px; background: #141822; color: var(--muted); font-size: 10px; }
.ruler div { position: relative; height: 15px; }
.ruler span { position: absolute; white-space: nowrap; }
.sentence { grid-column: 2; min-height: 1.4em; margin: 2px 0 0; font-size: 11px; color: var(--muted); overflow-wrap: anywhere; }
[data-status="waiting"] .sentence, [data-status="hidden"] .sentence { color: ${COLORS.waiting}; }
.legend { display: flex; flex-wrap: wrap; gap: 0 10px; padding: 6px 12px; font-size: 10.5px;
  border-top: 1px solid var(--line); }
.legend i { margin-right: 3px; font-style: normal; }
`;

export const INSPECTOR_STYLES = `
:host { all: initial; display: flex; min-height: 0; max-height: 100%; }
:host([data-floating]) { --top: 12px; --width: min(460px, 100vw - 24px); position: fixed; right: 12px; top: var(--top);
  z-index: 2147483000; width: var(--width); max-height: max(44px, 100dvh - var(--top) - 12px); }
:host([data-floating]) header { cursor: move; touch-action: none; user-select: none; }
.panel { display: flex; flex: 1; flex-direction: column; min-width: 0; overflow: hidden; pointer-events: auto;
  background: #141822f2; border: 1px solid var(--line); border-radius: 10px; box-shadow: 0 8px 28px #0007; }
.body { display: flex; flex-direction: column; min-height: 0; overflow-y: auto; }
.body > * { flex: none; }
.body > .timeline { overflow-y: visible; }
header { display: flex; gap: 8px; align-items: center; padding: 8px 12px; }
.connection { flex: 1; color: var(--muted); }
.connection::before { content: "● "; color: ${COLORS.scheduled}; }
.connection[data-state="connected"]::before { color: ${COLORS.claim}; }
.connection:is([data-state="connecting"], [data-state="silent"])::before { color: ${COLORS.waiting}; }
dl { display: grid; margin: 0; }
dt { color: var(--muted); }
dd { margin: 0; }
.headline { grid-template-columns: repeat(4, 1fr); gap: 6px; padding: 0 12px; }
.headline div { padding: 5px 8px; border-radius: 6px; background: #ffffff0c; min-width: 0; }
.headline dt { font-size: 10.5px; }
.headline dd { font-size: 13px; font-weight: 600; overflow-wrap: anywhere; }
details { padding: 6px 12px; border-top: 1px solid var(--line); }
summary { cursor: pointer; }
details dl { margin-top: 4px; font-size: 11px; }
details dl div { display: flex; justify-content: space-between; gap: 12px; }
.refusals { margin: 8px 12px 0; border-radius: 6px; background: ${COLORS.refusal}14; font-size: 11px; }
.refusals h2 { margin: 0; padding: 4px 8px 0; font: inherit; font-weight: 600; }
.refusals ol { max-height: min(170px, 20vh); margin: 0; padding: 0 8px; overflow-y: auto; list-style: none; }
.refusals li { display: grid; grid-template-columns: minmax(0, 1fr) auto; column-gap: 8px; padding: 3px 0;
  overflow-wrap: anywhere; }
.refusals li + li { border-top: 1px solid var(--line); }
.refusals p { grid-column: 1 / -1; margin: 0; color: #ff9db0; }
.errors { margin: 0; padding: 6px 12px; list-style: none; font-size: 11px; color: #ff9db0; overflow-wrap: anywhere;
  border-top: 1px solid var(--line); }
.errors:empty { display: none; }
`;
