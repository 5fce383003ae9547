export { openRecording } from "./open.ts";
export { record } from "./record.ts";
export type { RecordedLayer, Recorder, Recording } from "./types.ts";
