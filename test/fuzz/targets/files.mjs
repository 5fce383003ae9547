// Models, markers files and baked folders. What is accepted is also used, since a lie that gets past a parser shows later.
import { Authority, PlayheadError } from "playhead";
import { loadModel } from "playhead/gltf";
import { Pose } from "playhead/pose";
// The loaders of baked files fetch and check a hash, which no mutation would pass, so their parsers are called directly.
import { bake } from "../../../dist/baked/bake.js";
import { parseCatalogFile } from "../../../dist/baked/catalog-file.js";
import { parseSkeletonFile } from "../../../dist/baked/skeleton-file.js";
import { parseClipFile } from "../../../dist/files/clip-file.js";
import { checkClipHeader, PACKED_FORMAT } from "../../../dist/files/clip-header.js";
import { describePackedClip } from "../../../dist/files/packed/packed-clip.js";
import { parseMarkersFile } from "../../../dist/gltf/markers-file.js";
import { readModel } from "../../../dist/gltf/read-model.js";
import { Clip } from "../../../dist/pose/clip.js";
import { Skeleton } from "../../../dist/pose/skeleton.js";
import { mutateBytes } from "../mutate-bytes.mjs";
import { mutateJson } from "../mutate-json.mjs";
import { MARKERS, MODELS, packGlb } from "../samples.mjs";
import { parser, unlessRefused } from "./parser.mjs";

const maxBytes = 2 ** 20;
const models = MODELS.map(({ json, binary }) => ({ text: JSON.stringify(json), binary }));
const glbs = models.map(({ text, binary }) => packGlb(text, binary));
const gltfs = MODELS.map(({ json, binary }) => {
  const uri = `data:application/octet-stream;base64,${binary.toString("base64")}`;
  return JSON.stringify({ ...json, buffers: [{ ...json.buffers[0], uri }] });
});
const markers = JSON.stringify(MARKERS);
const markersByHand = Buffer.from(`\ufeff// notes\r\n${markers.replaceAll("}]", "}, /* more */ ]")}`);
await Promise.all([...glbs, ...gltfs.map((text) => Buffer.from(text))].map((bytes) => loadModel(bytes)));

const keyedDurations = new Map((await loadModel(glbs[0])).clips.map(({ name, duration }) => [name, duration]));
const sample = await readModel(glbs[0], { markers: markersByHand });
const files = [...bake(sample).files].map(([path, bytes]) => ({ path, bytes: Buffer.from(bytes) }));
const filesIn = (start) => files.filter(({ path }) => path.startsWith(start)).map(({ bytes }) => bytes);
const [[skeletonFile], [catalogFile]] = ["skeletons/", "catalog"].map(filesIn);
const clipFiles = [
  ...sample.content.values(),
  ...files.filter(({ path }) => path.endsWith(".clip")).map(({ bytes }) => bytes),
].map((bytes) => Buffer.from(bytes));
const [sampleSkeleton, sampleClip] = [new Skeleton(sample.skeleton), new Clip(parseClipFile(clipFiles[0]))];

function show(skeleton, clip) {
  const pose = new Pose(skeleton);
  for (const time of [0, clip.duration / 3, clip.duration]) {
    pose.present([{ content: clip, track: "base", time, weight: 0.7 }]);
    unlessRefused(() => pose.worldMatrix(0));
  }
  pose.dispose();
  clip.dispose();
}

function playAll(catalog) {
  let now = 0;
  const authority = new Authority({ catalog, nowSeconds: () => now });
  const host = authority.spawn("knight");
  for (const name of catalog.names()) {
    unlessRefused(() => host.play(name));
    now += 0.7;
    authority.update();
    host.layersAt();
  }
}

function mutateModel(draw) {
  const { text, binary } = draw.pick(models);
  const roll = draw.unit();
  if (roll < 0.55) return packGlb(mutateJson(draw, text), binary);
  if (roll < 0.75) return packGlb(text, mutateBytes(draw, binary));
  return roll < 0.9 ? mutateJson(draw, draw.pick(gltfs)) : mutateBytes(draw, draw.pick(glbs));
}

function mutateClip(draw) {
  const file = draw.pick(clipFiles);
  if (draw.chance(0.4)) return mutateBytes(draw, file, draw.pick(clipFiles));
  // The header's lengths are kept right, so that the rest is read.
  const end = 16 + file.readUInt32LE(12);
  const description = mutateJson(draw, file.toString("utf8", 16, end));
  const result = Buffer.concat([file.subarray(0, 16), description, file.subarray(end)]);
  result.writeUInt32LE(result.length, 8);
  result.writeUInt32LE(description.length, 12);
  return result;
}

export const gltf = parser({
  mutate: mutateModel,
  parse: (bytes) => loadModel(bytes, { maxBytes }),
  async use(model) {
    for (const clip of model.clips) show(model.skeleton, await model.load(clip));
  },
});

export const markersFiles = parser({
  mutate: (draw) => (draw.chance(0.2) ? mutateBytes(draw, markersByHand) : mutateJson(draw, markers)),
  parse(bytes) {
    // Most are refused here, which saves reading the model.
    parseMarkersFile(bytes, keyedDurations);
    return loadModel(glbs[0], { markers: bytes });
  },
  use(model) {
    playAll(model.catalog);
    const layers = model.catalog.pins
      .filter(({ info }) => !info.points)
      .map(({ info }) => ({ content: info, track: info.name, time: 0.2, weight: 0.7, ...info.defaults }));
    model.pose(layers).dispose();
  },
});

export const catalogs = parser({
  mutate: (draw) => mutateJson(draw, catalogFile.toString()),
  parse: (bytes) => parseCatalogFile(bytes),
  use: ({ catalog }) => playAll(catalog),
});

export const clips = parser({
  mutate: mutateClip,
  parse(bytes) {
    // A loader refuses a file that says it unpacks to more than it allows.
    const isPacked = checkClipHeader(bytes, "") === PACKED_FORMAT;
    if (isPacked && describePackedClip(bytes, "").unpackedBytes > maxBytes)
      throw new PlayheadError("limit", "maxBytes");
    return new Clip(parseClipFile(bytes));
  },
  use: (clip) => show(sampleSkeleton, clip),
});

export const skeletons = parser({
  mutate: (draw) => mutateJson(draw, skeletonFile.toString()),
  parse: (bytes) => new Skeleton(parseSkeletonFile(bytes)),
  use: (skeleton) => show(skeleton, sampleClip),
});
