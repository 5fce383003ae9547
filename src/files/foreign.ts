const CONVERT = "Convert it to glTF (.glb) with Blender";
export const IS_RECORDING = 'is a recording. Open it with "playhead replay".';

/** A pattern for a file's first bytes, one character to a byte, and what to say of such a file. */
type Kind = readonly [RegExp, string];

const STAND_INS: readonly Kind[] = [
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the file itself. Run "git lfs pull".'],
  [
    /^\s*(<!--[\s\S]*?-->\s*)?<(!doctype html|html|head|body|meta|title|script|h1|div)\b/i,
    "is an HTML page. Check the address: it must lead to the raw file, not to a preview, login or fallback page.",
  ],
];

const KINDS: readonly Kind[] = [
  ...STAND_INS,
  [/^(Kaydara FBX Binary|\s*; FBX |\s*FBXHeaderExtension)/, `is an FBX file. ${CONVERT} or FBX2glTF.`],
  [/^glTF/, "is a glTF model, which is not what is wanted here. Check the file name."],
  [/^PHRC/, IS_RECORDING],
  [/^PHCL/, 'is a baked clip. Load its folder with "playhead/baked", or name the model that it was baked from.'],
  [/^BLENDER/, "is a Blender project. Export it with File > Export > glTF 2.0."],
  [/<COLLADA\b/, `is a Collada file. ${CONVERT}.`],
  [/^(PXR-USDC|#usda )/, `is a USD file. ${CONVERT}.`],
  [/^PK[^ -~]{2}/, "is a ZIP archive. Unpack it first."],
  [/^[^ -~]\x8b/, "is compressed with gzip. Unpack it, or serve it with a Content-Encoding header."],
  [/^(\x89PNG|\xff\xd8\xff)/, "is an image. Check the file name."],
  [/^(\xff\xfe|\xfe\xff)/, "is UTF-16 text. Save it as UTF-8."],
];

/** If `bytes` are something that people often give by mistake: the rest of a sentence that says what, and what to do. */
export function describeForeign(bytes: Uint8Array): string | undefined {
  const start = startOf(bytes);
  if (bytes.length <= 512 && start.trim() === "") return "is empty. Write or download it again.";
  return KINDS.find(([pattern]) => pattern.test(start))?.[1];
}

/** As `describeForeign`, for a file that may begin with any bytes: only what git or a web server puts in its place. */
export function describeStandIn(bytes: Uint8Array): string | undefined {
  const start = startOf(bytes);
  return STAND_INS.find(([pattern]) => pattern.test(start))?.[1];
}

function startOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 512)).replace(/^\xef\xbb\xbf/, "");
}
