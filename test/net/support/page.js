import { connectRoom } from "../../../src/adapters/colyseus/index.ts";
import { connect } from "../../../src/adapters/ws/index.ts";
import { Replica } from "../../../src/index.ts";

const replica = new Replica({ load: async (clip) => clip.name });
const connection = connect(replica, "/");
setInterval(() => replica.update(), 16);

window.connectRoom = connectRoom;
window.view = () => {
  const playback = replica.host("knight").track("base");
  return { client: connection.id, playback: playback?.id, speed: playback?.speed };
};
