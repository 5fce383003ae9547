// three.js works out `object.rotation` on every write to the quaternion, which would be a third of a frame's cost. So
// the writer goes round that, and the angles are worked out when next used. The Euler stays the object that it was,
// since a game may have kept it.
import { Euler, Matrix4, type Object3D, Quaternion, Vector3 } from "three";

const FIELDS = ["_x", "_y", "_z", "_order"] as const;
const ANGLES = Symbol("playhead.angles");

type Fields = Record<(typeof FIELDS)[number], unknown>;
type LazyEuler = Euler & { [ANGLES]: Angles; _onChangeCallback(): void };

/** Not Euler's own, which may be in use by the method that is asking for the angles. */
const matrix = /* @__PURE__ */ new Matrix4();
const ORIGIN = /* @__PURE__ */ new Vector3();
const UNSCALED = /* @__PURE__ */ new Vector3(1, 1, 1);

class Angles {
  private readonly euler: Euler;
  private readonly quaternion: Quaternion;
  /** The rotation that `euler` stands for. */
  private readonly seen = new Quaternion();

  constructor({ rotation, quaternion }: Object3D) {
    this.euler = new Euler().copy(rotation);
    this.quaternion = quaternion;
    this.agree();
  }

  agree(): void {
    this.seen.copy(this.quaternion);
  }

  current(): Fields {
    if (!this.seen.equals(this.quaternion)) {
      this.euler.setFromRotationMatrix(matrix.compose(ORIGIN, this.quaternion, UNSCALED));
      this.agree();
    }
    return this.euler as unknown as Fields;
  }
}

/** Euler's own methods and accessors all go through these fields. */
const ACCESSORS: PropertyDescriptorMap = /* @__PURE__ */ Object.fromEntries(
  /* @__PURE__ */ FIELDS.map((field) => [
    field,
    {
      get(this: LazyEuler) {
        return this[ANGLES].current()[field];
      },
      set(this: LazyEuler, value: unknown) {
        this[ANGLES].current()[field] = value;
      },
    },
  ]),
);

/** Keeps `object.rotation` true although its quaternion's fields are written directly. */
export function keepRotationTrue(object: Object3D): void {
  const rotation = object.rotation as LazyEuler;
  if (Object.hasOwn(rotation, ANGLES)) return;
  const angles = new Angles(object);
  Object.defineProperties(rotation, { ...ACCESSORS, [ANGLES]: { value: angles } });
  const updateQuaternion = rotation._onChangeCallback;
  rotation._onChangeCallback = () => {
    updateQuaternion();
    // Angles that the game set stay as it set them, even beyond a half turn.
    angles.agree();
  };
}
