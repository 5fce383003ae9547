import type { RoomName, ToPage, ToServer } from "../../messages.ts";
import { showProblem } from "./dom.ts";

type Of<Type> = Extract<ToPage, { type: Type }>;

/** A socket for the game's own messages. The server keeps this page's hosts for as long as it is open. */
export class Game {
  readonly room: RoomName;
  readonly welcome: Promise<Of<"welcome">>;
  readonly #socket: WebSocket;
  readonly #events = new EventTarget();

  constructor(room: RoomName) {
    this.room = room;
    this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/${room}/game`);
    this.#socket.onmessage = ({ data }) => {
      const message: ToPage = JSON.parse(data);
      this.#events.dispatchEvent(new CustomEvent(message.type, { detail: message }));
    };
    this.#socket.onclose = () =>
      showProblem("The server has stopped, or is full. Start it again, then reload this page.");
    this.welcome = new Promise((resolve) => this.on("welcome", resolve));
  }

  on<Type extends ToPage["type"]>(type: Type, listener: (message: Of<Type>) => void): void {
    this.#events.addEventListener(type, (event) => listener((event as CustomEvent).detail));
  }

  send(message: ToServer): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close(): void {
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }
}
