import { bounded } from "./bounded.mjs";
import { catalogs, clips, gltf, markersFiles, skeletons } from "./files.mjs";
import { packetsDown, packetsUp } from "./packets.mjs";
import { rigs } from "./rigs.mjs";
import { recordings, saves } from "./stored.mjs";

export const TARGETS = {
  "packets-up": packetsUp,
  "packets-down": packetsDown,
  saves,
  recordings,
  gltf: bounded(gltf),
  markers: bounded(markersFiles),
  catalogs: bounded(catalogs),
  clips: bounded(clips),
  skeletons: bounded(skeletons),
  rigs: bounded(rigs),
};
