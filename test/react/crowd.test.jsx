import { useCrowd, useCrowdMember, useHostIds } from "playhead/react";
import { Activity, useLayoutEffect } from "react";
import { Raycaster, Vector3 } from "three";
import { expect, test } from "vitest";
import { newCharacter, openScene } from "./scene.jsx";

function Person({ crowd, id, x }) {
  const member = useCrowdMember(crowd, id);
  useLayoutEffect(() => void member?.position.setX(x), [member, x]);
}

function People({ root, seen }) {
  const crowd = useCrowd(root);
  const people = useHostIds().map((id) => <Person key={id} crowd={crowd} id={id} x={id === "standing" ? 0 : 10} />);
  seen.crowd = crowd;
  return crowd && <primitive object={crowd.object}>{people}</primitive>;
}

const hasHeadAt = (crowd, x) =>
  crowd.pick(new Raycaster(new Vector3(x + 0.05, 1.4, 9), new Vector3(0, 0, -1))) !== undefined;

test("each host in view is a posed member, until it or the crowd goes", async () => {
  const { room, render, run } = await openScene();
  const [seen, root] = [{}, newCharacter()];
  room.authority.spawn("standing").play("idle", { loop: true });
  room.authority.spawn("fallen").play("die", { hold: true });
  await render(<People root={root} seen={seen} />);
  await run(2);
  const { crowd } = seen;
  expect(crowd.members.map(({ position }) => position.x).sort()).toEqual([0, 10]);
  expect([hasHeadAt(crowd, 0), hasHeadAt(crowd, 10)]).toEqual([true, false]);
  room.authority.host("fallen").destroy();
  await run(0.3);
  expect(crowd.members).toHaveLength(1);

  await render(<People root={newCharacter()} seen={seen} />);
  expect([crowd.members.length, seen.crowd.members.length]).toEqual([0, 1]);
  const second = seen.crowd;
  await render(null);
  expect(() => second.add()).toThrow(/disposed/);
});

test("a crowd that React hides and shows again has its members back", async () => {
  const { room, render, run } = await openScene();
  const [seen, root] = [{}, newCharacter()];
  room.authority.spawn("standing");
  for (const mode of ["visible", "hidden", "visible"]) {
    await render(
      <Activity mode={mode}>
        <People root={root} seen={seen} />
      </Activity>,
    );
    await run(0.3);
  }
  expect(hasHeadAt(seen.crowd, 0)).toBe(true);
});
