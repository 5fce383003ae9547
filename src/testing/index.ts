export { census } from "./census.ts";
export type { TestClient, TestClientOptions } from "./client.ts";
export type { EventLog } from "./event-log.ts";
export { type TestLoad, TestLoader } from "./loader.ts";
export { Network, type NetworkConditions, type NetworkPath } from "./network.ts";
export { seededRandom } from "./random.ts";
export { type PresentedLayer, RecordingEvaluator } from "./recording-evaluator.ts";
export { TestRoom, type TestRoomOptions } from "./room.ts";
export { VirtualTime } from "./virtual-time.ts";
