// Each input is a mutation of the packet that a live link is about to get, so its numbers and names are the expected ones.
import { Authority } from "playhead";
import { excessOf, excessOfFlood } from "../../simulator/checks/budgets.mjs";
import { mutateBytes } from "../mutate-bytes.mjs";
import { LiveRoom } from "./live-room.mjs";

const playbacksOf = (machine) =>
  JSON.stringify(
    machine.hosts().map((host) => host.playbacks().map(({ id, state, time, speed }) => [id, state, time, speed])),
  );

function refuseExcess(excess) {
  if (excess) throw new Error(excess);
}

function packets(way) {
  return (draw) => {
    const room = new LiveRoom(draw);
    const bystander = room.join("bo");
    let line = room.join("ada");
    let earlier;
    let latest;

    /** Runs the room until a packet is on its way to the end under test. */
    function nextPacket() {
      for (let tries = 1; ; tries++) {
        // Forged numbers may have left the link deaf, which is its own loss.
        if (tries % 20 === 0 || draw.chance(0.01)) line = room.join("ada");
        else if (line.closed) {
          line.peer.close();
          line.link.close();
          line = room.connect(line);
          // Mostly past the greeting, which would otherwise get nearly all of the inputs.
          if (draw.chance(0.85)) for (let i = 0; i < 2; i++) room.step(line);
        }
        if (line[way].length > 0) return line[way].shift();
        if (way === "down" || draw.chance(0.2)) room.serverActs();
        if (way === "up" || draw.chance(0.3)) room.clientActs(line);
        if (draw.chance(0.1)) room.step(bystander);
        if (way === "up") room.step(line);
        else {
          room.now += 0.04;
          line.replica.update();
          for (const packet of line.up.splice(0)) line.peer.receive(packet);
          room.authority.update();
        }
      }
    }

    function next() {
      const valid = nextPacket();
      const bytes = mutateBytes(draw, valid, earlier);
      earlier = valid;
      return { bytes, feed: () => feed(bytes) };
    }

    function feed(bytes) {
      const [end, machine] = way === "up" ? [line.peer, room.authority] : [line.link, line.replica];
      const before = draw.chance(0.1) && playbacksOf(machine);
      end.receive(bytes);
      latest = bytes;
      if (way === "up") refuseExcess(excessOf(room.authority));
      if (line.closed && before && before !== playbacksOf(machine))
        throw new Error(`a packet that was refused (${line.closed}) changed state`);
      if (bystander.closed) throw new Error(`a bystander's link was closed: ${bystander.closed}`);
      room.checkReports();
      return !line.closed;
    }

    next.finish = () => {
      if (way === "up" && latest) refuseExcess(excessOfFlood(room.authority, line.peer, latest, 2000));
      room.step(line);
      room.checkHealth();
      Authority.restore(room.authority.save(), { catalog: room.authority.catalog });
    };
    return next;
  };
}

export const packetsUp = packets("up");
export const packetsDown = packets("down");
