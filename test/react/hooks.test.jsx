// biome-ignore-all lint/correctness/noComponentHookFactories: each test defines its component once.
import { Replica } from "playhead";
import { PlayheadProvider, useHost, useHostIds, useLocalHost, usePlayback, useReplicaEvent } from "playhead/react";
import { threeEvaluator } from "playhead/three";
import { Activity, act, Suspense, use, useEffect } from "react";
import { renderToString } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { expectPosed, model, newCharacter, openScene } from "./scene.jsx";

function Character({ id = "hero", object, ready, direct, onRender, onMount }) {
  const { ref } = useHost(id, { direct });
  useEffect(() => void onMount?.(), [onMount]);
  if (ready) use(ready);
  onRender?.();
  return <primitive ref={ref} object={object} />;
}

function gate() {
  let open;
  const ready = new Promise((resolve) => {
    open = resolve;
  });
  return { ready, open: () => act(async () => open()) };
}

test("under StrictMode a host is posed in phase, with one update and no render for each frame", async () => {
  const { room, replica, render, run } = await openScene();
  const playback = room.authority.spawn("hero").play("dance", { loop: true });
  const [object, onRender, onMount] = [newCharacter(), vi.fn(), vi.fn()];
  await render(<Character {...{ object, onRender, onMount }} />);
  expect(onMount).toHaveBeenCalledTimes(2);
  await run(0.4);
  onRender.mockClear();
  const update = vi.spyOn(replica, "update");
  await run(1);
  await expectPosed(object, playback);
  expect(onRender).not.toHaveBeenCalled();
  expect(update).toHaveBeenCalledTimes(50);
});

test.each([false, true])("a model that suspends joins in phase, as does its successor (direct: %s)", async (direct) => {
  const { room, client, render, run } = await openScene();
  const playback = room.authority.spawn("hero").play("dance", { loop: true });
  for (const object of [newCharacter(), newCharacter()]) {
    const { ready, open } = gate();
    await render(
      <Suspense>
        <Character {...{ object, ready, direct }} />
      </Suspense>,
    );
    await run(0.5);
    await open();
    await run(0.3);
    await expectPosed(object, playback);
  }
  expect(client.replica.metrics().resurrections).toBe(0);
});

test("it follows a change of the id and of the object, and lets go of the old ones", async () => {
  const { room, render, run } = await openScene();
  const dance = room.authority.spawn("hero").play("dance", { loop: true });
  const running = room.authority.spawn("runner").play("run", { loop: true });
  const [first, second] = [newCharacter(), newCharacter()];
  await render(<Character id="runner" object={first} />);
  await run(0.4);
  await expectPosed(first, running);
  await render(<Character object={first} />);
  await run(0.3);
  await expectPosed(first, dance);
  await render(<Character object={second} />);
  const left = JSON.stringify(first.getObjectByName("upperarmr").quaternion);
  await run(0.3);
  await expectPosed(second, dance);
  expect(JSON.stringify(first.getObjectByName("upperarmr").quaternion)).toBe(left);
});

test("the ref may go on a group around the model", async () => {
  const { room, render, run } = await openScene();
  const playback = room.authority.spawn("hero").play("dance", { loop: true });
  const object = newCharacter();
  const Grouped = () => (
    <group ref={useHost("hero").ref}>
      <primitive object={object} />
    </group>
  );
  await render(<Grouped />);
  await run(0.9);
  await expectPosed(object, playback);
});

test.each([false, true])(
  "a model that comes late to a group, or replaces another, is posed (direct: %s)",
  async (direct) => {
    const { room, replica, render, run } = await openScene();
    const playback = room.authority.spawn("hero").play("dance", { loop: true });
    const Grouped = ({ children }) => <group ref={useHost("hero", { direct }).ref}>{children}</group>;
    await render(<Grouped />);
    await run(0.3);
    const objects = [newCharacter(), newCharacter()];
    for (const object of objects) {
      await render(
        <Grouped>
          <primitive key={object.uuid} object={object} />
        </Grouped>,
      );
      await run(0.4);
      await expectPosed(object, playback);
    }
    const { evaluatorRebuilds } = replica.metrics();
    objects[1].getObjectByName("handr").add(newCharacter());
    await run(0.1);
    expect(replica.metrics().evaluatorRebuilds).toBe(evaluatorRebuilds);
  },
);

test("unmounting one component leaves the host to another that took it over", async () => {
  const { room, render, run } = await openScene();
  const playback = room.authority.spawn("hero").play("dance", { loop: true });
  const object = newCharacter();
  const [older, newer] = [<Character key="a" object={newCharacter()} />, <Character key="b" object={object} />];
  for (const children of [[older], [older, newer], [newer]]) await render(children);
  await run(0.9);
  await expectPosed(object, playback);
});

test("useHostIds lists the authority's hosts, and keeps its array while they stay", async () => {
  const { room, replica, render, run } = await openScene();
  const seen = new Set();
  const List = () => void seen.add(useHostIds());
  replica.spawn("local");
  await render(<List />);
  for (const id of ["a", "b"]) room.authority.spawn(id);
  await run(0.3);
  room.authority.host("a").play("wave");
  await run(0.3);
  room.authority.host("a").destroy();
  await run(0.3);
  expect([...seen].filter((ids) => ids.length > 0)).toEqual([["a", "b"], ["b"]]);
});

test("usePlayback renders for changes of state only, and useReplicaEvent calls the newest listener once", async () => {
  const { room, replica, render, run } = await openScene();
  room.authority.spawn("hero", { owner: "ada" });
  const [states, heard] = [[], []];
  function Status({ name }) {
    const playback = usePlayback("hero");
    const state = playback && `${playback.state}${playback.predicted ? "?" : ""}`;
    useEffect(() => void states.push(state));
    useReplicaEvent("playAccepted", (event) => heard.push(`${name} ${event.playback.clip.name}`));
  }
  await render(<Status name="old" />);
  await run(0.3);
  await render(<Status name="new" />);
  states.length = 0;
  replica.host("hero").play("die", { hold: true });
  await run(2);
  expect(states).toEqual(["playing?", "playing", "holding"]);
  await render(null);
  room.authority.host("hero").play("wave");
  await run(0.3);
  expect(heard).toEqual(["new die"]);
});

test("a local host is spawned once, survives StrictMode, and goes with its component", async () => {
  const { render, run } = await openScene();
  const replica = new Replica({ catalog: model.catalog, load: model.load, nowSeconds: () => 0 });
  const object = newCharacter();
  function Solo() {
    const { host, ref } = useLocalHost();
    useEffect(() => void host?.play("dance", { loop: true, from: 0.6, restart: false }), [host]);
    return <primitive ref={ref} object={object} />;
  }
  for (const mode of ["visible", "hidden", "visible"]) {
    await render(
      <Activity mode={mode}>
        <Solo />
      </Activity>,
      replica,
    );
    await run(0.1);
    expect(replica.hosts().map((host) => host.playbacks().length)).toEqual(mode === "visible" ? [1] : []);
  }
  expect(replica.hosts()[0].track("base").clip.name).toBe("dance");
  expect(object.getObjectByName("upperarmr").quaternion.w).toBeLessThan(0.999);
  await render(null, replica);
  expect(replica.hosts()).toEqual([]);
});

test("the replica is updated while no frames come, and no longer once the provider is gone", async () => {
  const { room, replica, render, run } = await openScene();
  await render(null);
  room.authority.spawn("hero", { owner: "ada" });
  await run(0.3, { frames: false });
  const { confirmed } = replica.host("hero").play("wave");
  await run(0.5, { frames: false });
  expect(await confirmed).toEqual({ ok: true });
  await render(null, null);
  const update = vi.spyOn(replica, "update");
  await run(0.3);
  expect(update).not.toHaveBeenCalled();
});

test('with frameloop="demand", frames are drawn while the pose changes, and then no more', async () => {
  const { room, gl, render, run } = await openScene({ frameloop: "demand" });
  const hero = room.authority.spawn("hero");
  const object = newCharacter();
  await render(<Character object={object} />);
  const framesIn = async (seconds) => {
    gl.render.mockClear();
    await run(seconds);
    return gl.render.mock.calls.length;
  };
  await run(0.3);
  expect(await framesIn(0.5)).toBe(0);
  const playback = hero.play("die", { hold: true });
  await run(0.3);
  expect(await framesIn(0.5)).toBe(25);
  await run(1);
  expect(await framesIn(0.5)).toBe(0);
  await expectPosed(object, playback);
});

test('with frameloop="demand", a control asks for frames only while its target moves', async () => {
  model.catalog.publishControl({ name: "look", aim: { joints: ["@head"] } });
  const { room, gl, render, run } = await openScene({ frameloop: "demand" });
  const look = room.authority.spawn("hero").play("look", { target: [0, 1, 5] });
  await render(<Character object={newCharacter()} />);
  const counts = [];
  for (const change of [() => {}, () => look.setTarget([5, 1, 5], 2)]) {
    change();
    await run(0.6);
    gl.render.mockClear();
    await run(0.2);
    counts.push(gl.render.mock.calls.length);
  }
  expect(counts).toEqual([0, 10]);
});

test("the options choose the evaluator, and roles written inline make no new one", async () => {
  const { room, replica, render, run } = await openScene();
  const playback = room.authority.spawn("hero").play("dance", { loop: true });
  const [object, evaluator] = [newCharacter(), vi.fn((root) => threeEvaluator(root))];
  const With = (options) => <primitive ref={useHost("hero", options).ref} object={object} />;
  await render(<With humanoid={{ head: "head" }} />);
  const before = replica.metrics();
  await render(<With humanoid={{ head: "head" }} />);
  expect(replica.metrics()).toMatchObject({ sameMeshNoops: before.sameMeshNoops, evaluatorRebuilds: 0 });
  await render(<With evaluator={evaluator} />);
  await run(0.9);
  expect(evaluator).toHaveBeenCalledWith(object);
  await expectPosed(object, playback);
});

test("with the provider's view delay, the hooks tell of a play and a leaving when those show", async () => {
  const { room, replica, render, run } = await openScene();
  const hero = room.authority.spawn("hero");
  let shown;
  function Status() {
    shown = [useHostIds().length, usePlayback("hero")?.clip.name];
  }
  await render(<Status />, replica, { viewDelay: 0.4 });
  await run(0.2);
  hero.play("dance", { loop: true });
  await run(0.3);
  expect(shown).toEqual([1, undefined]);
  await run(0.2);
  expect(shown).toEqual([1, "dance"]);
  hero.destroy();
  await run(0.3);
  expect(shown).toEqual([1, "dance"]);
  await run(0.2);
  expect(shown).toEqual([0, undefined]);
});

test("a view delay follows its prop, a host's option wins, and each is undone when it is no longer given", async () => {
  const { room, replica, render, run } = await openScene();
  room.authority.spawn("hero").play("dance", { loop: true });
  const object = newCharacter();
  const Hero = (options) => <primitive ref={useHost("hero", options).ref} object={object} />;
  const lagWith = async (ofProvider, ofHost) => {
    await render(<Hero viewDelay={ofHost} />, replica, { viewDelay: ofProvider });
    await run(0.8);
    return room.authority.now() - replica.host("hero").viewTime();
  };
  expect(await lagWith(0.1)).toBeCloseTo(0.1, 1);
  expect(await lagWith(0.2)).toBeCloseTo(0.2, 1);
  expect(await lagWith(0.2, 0.4)).toBeCloseTo(0.4, 1);
  expect(await lagWith(0.2)).toBeCloseTo(0.2, 1);
  expect(await lagWith()).toBeCloseTo(0, 1);
  expect(replica.metrics().evaluatorRebuilds).toBe(0);
});

test("the hooks render on a server, and say what is missing", () => {
  const replica = new Replica({ load: model.load });
  const Status = () =>
    `${useHostIds().length} ${usePlayback("hero")} ${useHost("hero").host.id} ${useLocalHost().host}`;
  const inProvider = (given) => (
    <PlayheadProvider replica={given}>
      <Status />
    </PlayheadProvider>
  );
  expect(renderToString(inProvider(replica))).toBe("0 undefined hero undefined");
  expect(() => renderToString(<Status />)).toThrow(/useHostIds needs a <PlayheadProvider/);
  expect(() => renderToString(inProvider(undefined))).toThrow(/replica must be a Replica/);
});
