// Byte offsets of all that the kernel reads and writes. The kernel and the code that packs for it both import them,
// so this file must stay valid as both AssemblyScript and TypeScript. A vector is 16 bytes: one float for each of
// the four nodes of a group.

/** Ten vectors of local transforms: translation, rotation, scale. */
export const GROUP_BYTES = 160;
export const GROUP_ROTATION = 48;
export const GROUP_SCALE = 112;
/** Nine vectors: rotation × scale, column by column. */
export const BASIS_BYTES = 144;
export const MATRIX_BYTES = 64;

export const SKELETON_GROUPS = 0;
export const SKELETON_MATRICES = 4;
/** The address of each group's basis at rest. */
export const SKELETON_BASES = 8;
/** The address of a list: for each matrix the offset of its parent's, or -1. */
export const SKELETON_PARENTS = 12;
export const SKELETON_REST = 16;

export const CLIP_TIMELINE_COUNT = 0;
/** The address of a list: for each timeline the address of its times, and their count. */
export const CLIP_TIMELINES = 4;
/** Whether any track is a step, a spline or part of a chain. */
export const CLIP_IS_IRREGULAR = 8;
/** For each group: the addresses of its translation, rotation and scale tracks (or 0), then its changes. */
export const CLIP_GROUPS = 16;
export const CLIP_GROUP_BYTES = 16;
/** Bits 1, 2 and 4: whether that property ever differs from the rest pose. */
export const CLIP_GROUP_CHANGES = 12;

// A track holds one property of one group, on one timeline.
export const TRACK_KIND = 0;
/** The offset of its timeline's cursor among the layer's. */
export const TRACK_CURSOR = 4;
/** The address of a track for other lanes of the same property, which could not share these keys; or 0. */
export const TRACK_NEXT = 8;
/** A vector, all ones in the lanes that it animates. */
export const TRACK_LANES = 16;
/** Four vectors: the value at time 0. */
export const TRACK_FIRST = 32;
/** Three or four vectors a value, three values a cubic key. The last key is there twice. */
export const TRACK_KEYS = 96;

export const KIND_CONSTANT = 0;
export const KIND_LINEAR = 1;
/** Rotation keys so far apart that a straight line between them is too far from slerp. */
export const KIND_WIDE = 2;
export const KIND_STEP = 3;
export const KIND_CUBIC = 4;

export const CURSOR_KEY = 0;
export const CURSOR_FRACTION = 4;
export const CURSOR_SPAN = 8;
export const CURSOR_BYTES = 16;

// A job is one pose's frozen list of layers. Its masks follow the layers.
export const JOB_SKELETON = 0;
/** Where the matrices go, or 0. */
export const JOB_OUT = 4;
export const JOB_LAYER_COUNT = 8;
export const JOB_BLENDED_COUNT = 12;
/** Whether the caller will read the local transforms. */
export const JOB_WANTS_LOCALS = 16;
export const JOB_BYTES = 20;
export const JOB_LAYERS = 32;

/** A 64-bit float. */
export const LAYER_TIME = 0;
export const LAYER_WEIGHT = 8;
export const LAYER_CLIP = 12;
/** The address of one byte for each group, with a bit for each lane; or 0. */
export const LAYER_MASK = 16;
export const LAYER_ENDS_PRIORITY = 20;
/** The offset of its cursors in the scratch. */
export const LAYER_CURSORS = 24;
export const LAYER_BYTES = 32;

// Each thread has a scratch. After the local transforms come each group's basis and changes, then the cursors.
/** Four vectors for a sampled value, and one for its lanes. */
export const SCRATCH_VALUE = 0;
export const SCRATCH_LANES = 64;
export const SCRATCH_LOCALS = 128;
export const SCRATCH_GROUP_BYTES = GROUP_BYTES + BASIS_BYTES + 16;

/** For each joint of a skin: its inverse bind matrix, then the offset of its model matrix. */
export const SKIN_JOINT_BYTES = 80;

// An entry of a palette: see ../palette.ts.
export const ENTRY_AFTER = 0;
export const ENTRY_CENTRE = 64;
export const ENTRY_HALF_SIZE = 80;
/** The offset of its model matrix. */
export const ENTRY_MATRIX = 96;
export const ENTRY_HAS_BEFORE = 100;
export const ENTRY_BEFORE = 112;
export const ENTRY_BYTES = 176;

// The queue of a worker pool. Its counters count batches of jobs, and have a cache line each.
export const QUEUE_PUBLISHED = 0;
export const QUEUE_CLAIMED = 64;
export const QUEUE_DONE = 128;
export const QUEUE_STOP = 192;
/** A ring: for each batch the address of its first job and the address after its last. */
export const QUEUE_BATCHES = 256;
export const QUEUE_BATCH_COUNT = 256;
