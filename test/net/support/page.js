import { Replica } from "../../../src/index.ts";
import { connectRoom } from "../../../src/transports/colyseus/index.ts";
import { connect } from "../../../src/transports/ws/index.ts";

const replica = new Replica({ load: async (clip) => clip.name });
const connection = connect(replica, "/");
setInterval(() => replica.update(), 16);

window.connectRoom = connectRoom;
window.view = () => {
  const playback = replica.host("knight").track("base");
  return { client: connection.id, playback: playback?.id, speed: playback?.speed };
};
