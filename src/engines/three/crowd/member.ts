import { Color, type Quaternion, type Vector3 } from "three";
import { badArgument, checkBoolean } from "../../../base/checks.ts";
import { PlayheadError, quote } from "../../../base/errors.ts";
import { suggestNames } from "../../../base/nearest.ts";
import type { Layer } from "../../../playback/types.ts";
import type { Clip } from "../../../pose/clip.ts";
import type { Mask } from "../../../pose/mask.ts";
import type { Records } from "./records.ts";
import type { Template } from "./template.ts";
import type { CrowdMember } from "./types.ts";

export interface Place {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
}

/** A crowd's members, with no gaps: a member's index is that of its record too. */
export interface Roster {
  readonly template: Template;
  readonly records: Records;
  readonly members: Member[];
  /** By part: how many members show it. */
  readonly wearers: number[];
}

const GONE = -1;

export class Member implements CrowdMember {
  readonly key: unknown = this;
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
  readonly tint = new Color(1, 1, 1);
  visible = true;
  /** By part: whether this member shows it. */
  readonly shows: boolean[];
  private index: number;
  private readonly roster: Roster;

  constructor(roster: Roster, { position, quaternion, scale }: Place) {
    const { template, records, members } = roster;
    this.roster = roster;
    this.position = position.clone();
    this.quaternion = quaternion.clone();
    this.scale = scale.clone();
    this.index = records.add();
    members.push(this);
    this.shows = template.parts.map(() => false);
    for (const [part, { isVisible }] of template.parts.entries()) this.show(part, isVisible);
    this.present([]);
  }

  check(clip: Clip): string | undefined {
    return this.roster.template.pose.check(clip);
  }

  describe(clip: Clip): string | undefined {
    return this.roster.template.pose.describe(clip);
  }

  checkMask(mask: Mask): string | undefined {
    return this.roster.template.pose.checkMask(mask);
  }

  present(layers: readonly Layer<Clip>[]): void {
    if (this.index !== GONE) this.roster.template.write(layers, this.roster.records, this.index);
  }

  setMeshVisible(name: string, visible: boolean): void {
    if (typeof name !== "string") throw badArgument("name", "the name of a mesh", name);
    checkBoolean(visible, "visible");
    const { parts } = this.roster.template;
    const found = [...parts.keys()].filter((part) => parts[part].names.includes(name));
    if (found.length === 0) {
      const known = parts.map((part) => part.mesh.name);
      throw new PlayheadError("unknown-node", `The crowd has no mesh ${quote(name)}.${suggestNames(name, known)}`);
    }
    if (this.index !== GONE) for (const part of found) this.show(part, visible);
  }

  dispose(): void {
    if (this.index === GONE) return;
    const { members, records } = this.roster;
    for (const part of this.shows.keys()) this.show(part, false);
    records.remove(this.index);
    const last = members.pop() as Member;
    if (last !== this) members[this.index] = last;
    last.index = this.index;
    this.index = GONE;
  }

  private show(part: number, visible: boolean): void {
    this.roster.wearers[part] += Number(visible) - Number(this.shows[part]);
    this.shows[part] = visible;
  }
}
