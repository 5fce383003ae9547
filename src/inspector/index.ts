export { type Inspector, type InspectorOptions, mountInspector } from "./inspector.ts";
