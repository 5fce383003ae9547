// A model without its clips, for an engine to load beside a baked folder.
import { type Document, GLB_BUFFER, type GLTF, type JSONDocument, Logger, WebIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { describeCause } from "../../base/errors.ts";
import { badModel, inContext } from "../../files/refusal.ts";
import { openFile } from "../../files/source.ts";
import { parseContainer } from "../../gltf/container.ts";
import { type LinkOptions, linkedUris, readLinked } from "../../gltf/linked-files.ts";
import { someNames } from "../output.ts";
import { MESH_GENERATOR } from "./own-files.ts";

/** Draco would have to be decoded and encoded again, which loses precision each time. */
const EXTENSIONS = ALL_EXTENSIONS.filter(({ EXTENSION_NAME }) => EXTENSION_NAME !== "KHR_draco_mesh_compression");
/** It is only ever part of a clip. */
const ANIMATION_POINTER = "KHR_animation_pointer";

/** One .glb with the model's textures inside. Refuses a model that has an extension which would be lost. */
export async function withoutClips(place: string, options: LinkOptions): Promise<Uint8Array> {
  const file = await openFile(place, "model", options);
  const { root, json: whole, binary } = parseContainer(file.bytes, file.label, options.maxBytes);
  try {
    const json = { ...(whole as GLTF.IGLTF), animations: [] };
    checkExtensions(json);
    const resources: Record<string, Uint8Array> = Object.create(null);
    if (binary) resources[GLB_BUFFER] = binary;
    for (const [uri, kind] of linkedUris(root)) resources[uri] = await readLinked(file, uri, kind, options);
    const keyAccessors = root.animations.flatMap((each) => (each as GLTF.IAnimation).samplers ?? []);
    return await rewrite({ json, resources } as JSONDocument, keyAccessors).catch((cause) => {
      throw badModel(`its meshes or textures are damaged (${describeCause(cause)})`);
    });
  } catch (error) {
    throw inContext(`--mesh cannot copy ${file.label}`, error, "bad-model");
  }
}

/** Makes `extensionsUsed` list all that the file really has, as the library keeps no others. */
function checkExtensions(json: GLTF.IGLTF): void {
  const used = new Set(Array.isArray(json.extensionsUsed) ? json.extensionsUsed : []);
  const objects: object[] = [json];
  for (const object of objects) {
    for (const [key, value] of Object.entries(object)) {
      if (typeof value !== "object" || value === null || key === "extras") continue;
      if (key === "extensions") for (const name of Object.keys(value)) used.add(name);
      objects.push(value);
    }
  }
  used.delete(ANIMATION_POINTER);
  const lost = [...used].filter((name) => !EXTENSIONS.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name));
  if (lost.length > 0) {
    throw badModel(
      `${someNames(lost.map(String))} would be lost. Leave out --mesh, and give your engine the model itself.`,
    );
  }
  const required = json.extensionsRequired;
  json.extensionsUsed = [...used];
  json.extensionsRequired = Array.isArray(required) ? required.filter((name) => name !== ANIMATION_POINTER) : [];
}

async function rewrite(source: JSONDocument, samplers: GLTF.IAnimationSampler[]): Promise<Uint8Array> {
  await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);
  const io = new WebIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(EXTENSIONS)
    .registerDependencies({ "meshopt.decoder": MeshoptDecoder, "meshopt.encoder": MeshoptEncoder });
  const document = await io.readJSON(source);
  dropKeys(document, samplers);
  const root = document.getRoot();
  // A .glb has one buffer.
  const [buffer = document.createBuffer(), ...others] = root.listBuffers();
  for (const accessor of root.listAccessors()) accessor.setBuffer(buffer);
  for (const other of others) other.dispose();
  root.getAsset().generator = MESH_GENERATOR;
  return io.writeBinary(document);
}

/** Deletes the accessors that only clips used. */
function dropKeys(document: Document, samplers: GLTF.IAnimationSampler[]): void {
  const accessors = document.getRoot().listAccessors();
  for (const index of new Set(samplers.flatMap((sampler) => [sampler?.input, sampler?.output]))) {
    const accessor = accessors[index];
    if (accessor?.listParents().every((parent) => parent === document.getRoot())) accessor.dispose();
  }
}
