// Runs the Colyseus code of the page on positions in a real room.
import { expect, onTestFinished, test } from "vitest";
import { defineRoom, Room, require, server, startPlayer } from "../net/support/colyseus.js";
import { seen, until } from "../net/support/world.js";
import { recipesOf } from "./recipes.js";

const { schema, t } = require("@colyseus/schema");
const { interpolatePlayers, rewindPlayers } = recipesOf("positions.md", { Predict: require("@colyseus/sdk").Predict });
const Player = schema({ x: t.float64(), z: t.float64() }, "Player");
const State = schema({ players: t.map(Player) }, "State");
const Input = schema({ turn: t.int8() }, "Input");
const ROUND_TRIP_MS = 300;

/** The knight's x is the authority's time, so a position says which instant it is from. */
class Game extends Room {
  state = new State();

  fill() {
    const { authority } = this.served;
    this.knight = new Player({ x: 0, z: 0 });
    this.state.players.set("knight", this.knight);
    this.placeAt = rewindPlayers(this, authority);
    this.setTimestep(() => {
      this.knight.x = authority.now();
      for (const { sessionId } of this.clients) this.inputs?.get(sessionId).drain();
    });
  }
}

class GameWithInputs extends Game {
  inputs = this.defineInput(Input);
}

test.each([
  ["without", Game],
  ["with", GameWithInputs],
])("%s inputs, Colyseus draws and rewinds to Playhead's instants", async (_, Base) => {
  const { join, rooms } = defineRoom({}, Base);
  server.simulateLatency(ROUND_TRIP_MS);
  onTestFinished(() => server.simulateLatency(0));
  const room = await join();
  const { replica } = startPlayer(room);
  await seen(replica, rooms[0].walk);
  const knight = await until(() => room.state.players?.get("knight"));
  const input = rooms[0].inputs && room.input({ type: Input });
  const frame = interpolatePlayers(room, replica);
  // A busy machine can only make the two disagree for a while, so it is enough that they come to agree.
  const agree = (gap) => until(() => Math.abs(gap()) < 0.04);
  await agree(() => {
    input?.send();
    const gap = frame().value(knight, "x") - replica.host("knight").viewTime();
    return replica.viewDelay > 0.2 ? gap : Infinity;
  });
  await agree(() => {
    const seenAt = replica.host("knight").viewTime();
    return rooms[0].placeAt(rooms[0].knight, seenAt).x - seenAt;
  });
  expect(rooms[0].errors).toEqual([]);
});
