import type { Outcome, Replica, ReplicaPlayback } from "playhead";
import type { Clip } from "playhead/pose";
import type { Player } from "./player.ts";

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10));
}

const reaches = (playback: ReplicaPlayback, time: number) =>
  until(() => playback.state !== "playing" || playback.time >= time);

/** Does what a modified client would, and tells what came of each attempt. */
export async function cheat(
  replica: Replica<Clip>,
  player: Player,
  tell: (attempt: string, outcome: Outcome) => void,
): Promise<void> {
  if (!player.isReady) return;
  const { host } = player;
  player.isCheating = true;
  try {
    await until(() => !player.isActing);
    const blow = host.play("combo-1");
    const early = blow.claim("hit");
    await reaches(blow, 0.35);
    const honest = blow.claim("hit");
    const repeats = Array.from({ length: 5 }, () => blow.claim("hit"));
    const invented = blow.claim("instant-kill");
    tell("Claim before the blow lands", await early);
    tell("One honest claim", await honest);
    const answers = await Promise.all(repeats);
    tell("The same claim, 5 more times", answers.find(({ ok }) => !ok) ?? answers[0]);
    tell("Claim an invented marker", await invented);

    await blow.finished;
    const stolen = replica.host("guard").track("base");
    if (stolen) tell("Claim as the guard", await stolen.claim("footstep"));
    tell("Make the dummy die", await replica.host("dummy").play("die").confirmed);
    tell("Attack at 10× speed", await host.play("combo-1", { speed: 10 }).confirmed);
    tell("Attack unseen, at weight 0", await host.play("combo-1", { weight: 0 }).confirmed);
    tell("Roll at 3× speed", await host.play("roll", { speed: 3 }).confirmed);
    tell("Skip to the last blow", await host.play("combo-3").confirmed);
    const roll = host.play("roll");
    tell("Strike in the middle of a roll", await host.play("combo-1").confirmed);
    await roll.finished;
  } finally {
    player.isCheating = false;
  }
}
