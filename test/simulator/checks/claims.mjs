// 5.4: a claim counts once, only for an owner, and its sender is told the truth about it.
export function checkClaims(world) {
  const fail = (text) => world.fail("claims", text);
  /** Event ids. They roll back with a crash. */
  let ledger = new Set();
  /** The run that first counted each serial, and what their senders were told. */
  const counted = new Map();
  const claims = new Map();
  /** Everyone who has owned each host. A claim that waited may outlast its sender's ownership. */
  const owners = new Set();
  const noteOwners = () => {
    for (const host of world.authority.hosts()) owners.add(`${host.id} ${host.owner}`);
  };
  world.on("command", ({ name }) => (name === "setOwner" || name === "destroy") && noteOwners());

  world.on("authority", (authority) => {
    authority.on("claim", ({ id, client, playback, name, payload }) => {
      world.count("claims");
      noteOwners();
      if (ledger.has(id)) fail(`${id} counts twice`);
      ledger.add(id);
      if (!owners.has(`${playback.hostId} ${client}`)) fail(`${id} counts for ${client}, who never owned its host`);
      const marker = playback.clip.markers?.find((marker) => marker.name === name);
      if (marker?.kind !== "claim") fail(`${id} counts, but ${name} is no claim marker`);
      if (!counted.has(payload?.serial)) counted.set(payload?.serial, world.restarts);
    });
  });
  world.on("save", (saved) => {
    noteOwners();
    saved.claims = new Set(ledger);
  });
  world.on("restart", (saved) => {
    ledger = new Set(saved?.claims);
  });

  world.on("claim", (player, { serial, playback, outcome }) => {
    const claim = { player, playback, run: player.run };
    claims.set(serial, claim);
    outcome.then((told) => Object.assign(claim, { told, sameRun: claim.run === world.restarts }));
  });

  const audit = () => {
    for (const [serial, { player, told, run, sameRun }] of claims) {
      if (!told || player.forged) continue;
      if (told.ok && !counted.has(serial)) fail(`${player.id} was told that #${serial} counted, but it is lost`);
      // A forger's id may be on a claim with anyone's serial.
      const refused = !told.ok && told.reason !== "timeout" && sameRun && !world.counts["forged-packets"];
      // A crash takes a refusal back too: a claim that waited in the save is judged afresh.
      if (refused && counted.get(serial) <= run) fail(`#${serial} counted, but ${player.id} was told ${told.reason}`);
    }
  };
  world.on("converged", audit).on("end", audit);
  world.on("struck", (attacks) => {
    for (const attack of attacks) {
      const claim = [...claims.values()].find(({ playback }) => playback === attack);
      if (claim?.told?.ok) continue;
      fail(`the honest claim of ${attack.hostId} on a clear line is lost: ${claim ? claim.told?.reason : "no marker"}`);
    }
  });
}
