export { openRecording } from "./open.ts";
export { record } from "./record.ts";
export type { Recorder, Recording } from "./types.ts";
