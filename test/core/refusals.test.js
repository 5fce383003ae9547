import { explain, Replica } from "playhead";
import { expect, onTestFinished, test, vi } from "vitest";
import { ownedRoom } from "./support.js";

test("every refused play, command and claim is an event, and explain gives it while another track plays", async () => {
  const authorize = ({ command, clip }) => (command === "play" && clip.name !== "wave") || { deny: "not now" };
  const { room, ada, mine } = await ownedRoom({ authorize });
  mine.play("idle", { loop: true }).setWeight(0.5);
  mine.play("wave", { track: "arms" });
  const slash = mine.play("slash", { track: "sword", hold: true });
  await room.advance(2.5);
  slash.claim("hti");
  slash.claim("hit");
  await room.advance(1);
  expect(ada.events.of("refused")).toMatchObject([
    { command: "setWeight", reason: "denied", detail: "not now" },
    { command: "play", reason: "denied", detail: "not now" },
    { command: "claim", reason: "unknown-marker", marker: { name: "hti" } },
    { command: "claim", reason: "outside-window", marker: { name: "hit", cycle: 0 } },
  ]);
  expect(explain(mine).find(({ track }) => track === "arms").sentence).toMatch(
    /"wave" was refused \(denied: not now\)/,
  );
});

test("what the rules are sure to refuse is asked for, but never shown", async () => {
  const { room, mine, screen } = await ownedRoom();
  const hurried = mine.play("cast", { speed: 2 });
  await room.advance(1);
  expect([(await hurried.confirmed).reason, screen.history("cast")]).toEqual(["denied", []]);
});

test("an error that nobody listens for reaches the console once, and no longer when somebody does", () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  let now = 0;
  const replica = new Replica({ load: async () => ({}), nowSeconds: () => now });
  const upsetClock = (reading) => {
    for (now of [reading, 0]) replica.update();
  };
  upsetClock(Number.NaN);
  upsetClock(Number.NaN);
  expect(logged.mock.calls).toMatchObject([[{ code: "bad-clock" }]]);
  replica.on("error", () => {});
  upsetClock(Infinity);
  expect(logged).toHaveBeenCalledTimes(1);
});
