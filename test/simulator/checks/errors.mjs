// 6: an honest link is never closed for a bad packet, and nothing is reported but what the faults explain.
const EXPLAINED = new Set([
  ...["content-failed", "incompatible"],
  ...["denied", "not-owner", "unknown-clip", "host-missing", "destroyed", "rate-limited", "timeout", "stale"],
]);

export function checkErrors(world) {
  const report = (who, error) =>
    world.fail("errors", `${who} reports ${error.code}: ${error.cause?.stack ?? error.message}`);
  world.on("authority", (authority) => {
    authority.on("error", (error) => {
      if (error.code !== "protocol" || !world.counts["forged-packets"]) report("the authority", error);
    });
  });
  world.on("player", (player) => {
    player.replica.on("error", (error) => {
      if (!EXPLAINED.has(error.code) && !player.forged) report(player.id, error);
    });
  });
  world.on("step", () => {
    for (const { id, client, forged } of world.players) {
      if (client.closeReason && !forged) world.fail("errors", `${id}'s link was closed: ${client.closeReason}`);
    }
  });
}
