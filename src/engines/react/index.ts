"use client";

export { usePlayback, useReplicaEvent } from "./observers.ts";
export { PlayheadProvider, type PlayheadProviderProps, useReplica } from "./provider.ts";
export { useCrowd, useCrowdMember } from "./use-crowd.ts";
export { type GraphBinding, useGraph } from "./use-graph.ts";
export { type HostBinding, type HostOptions, type NetworkedHostOptions, useHost, useLocalHost } from "./use-host.ts";
export { useHostIds } from "./use-host-ids.ts";
