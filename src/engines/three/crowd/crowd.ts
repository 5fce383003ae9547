import type { Object3D } from "three";
import { badArgument } from "../../../base/checks.ts";
import { PlayheadError } from "../../../base/errors.ts";
import { checkOptionNames } from "../../../base/options.ts";
import { checkRoot } from "../check-root.ts";
import { Drawing } from "./drawing.ts";
import { Member, type Roster } from "./member.ts";
import { Records } from "./records.ts";
import { Template } from "./template.ts";
import type { Crowd, CrowdHit, CrowdOptions } from "./types.ts";

/**
 * Many copies of one character, drawn with one call for each of its meshes. They look as clones of `root` would, which
 * is only read. It needs a WebGLRenderer.
 *
 * @example
 * const crowd = threeCrowd(gltf.scene);
 * scene.add(crowd.object);
 * const member = crowd.add();
 * member.position.set(4, 0, 2);
 * replica.host("guard").attach(member);
 */
export function threeCrowd(root: Object3D, options: CrowdOptions = {}): Crowd {
  checkRoot(root);
  checkOptionNames(options, "threeCrowd", ["humanoid"]);
  const template = new Template(root, options.humanoid);
  const records = new Records(template.recordFloats);
  const roster: Roster = { template, records, members: [], wearers: template.parts.map(() => 0) };
  const drawing = new Drawing(roster);
  const { object } = drawing;
  const place = { position: root.position.clone(), quaternion: root.quaternion.clone(), scale: root.scale.clone() };
  let isDisposed = false;

  return {
    object,
    get members() {
      return [...roster.members];
    },
    add() {
      if (isDisposed) throw new PlayheadError("destroyed", "The crowd is disposed of. Make a new one.");
      return new Member(roster, place);
    },
    pick(raycaster) {
      if (!raycaster?.ray) throw badArgument("raycaster", "a three.js Raycaster", raycaster);
      const hits: CrowdHit[] = [];
      object.updateWorldMatrix(true, false);
      object.raycast(raycaster, hits);
      return hits.sort((a, b) => a.distance - b.distance)[0];
    },
    dispose() {
      isDisposed = true;
      for (const member of roster.members.toReversed()) member.dispose();
      drawing.dispose();
      records.dispose();
      template.dispose();
    },
  };
}
