import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";

/** The test's end of the socket that the probe extension connects to. The newest window answers. */
export class Probe {
  #waiting = new Map();
  #nextId = 0;
  #socket;

  constructor(path) {
    this.path = path;
    this.server = createServer((socket) => {
      this.#socket = socket;
      createInterface(socket)
        .on("line", (line) => this.#answered(JSON.parse(line)))
        .on("error", () => socket.destroy());
      socket.unref();
    }).listen(path);
  }

  nextWindow() {
    return once(this.server, "connection", { signal: AbortSignal.timeout(120_000) });
  }

  call(work, args) {
    const id = this.#nextId++;
    this.#socket.write(`${JSON.stringify({ id, source: String(work), args })}\n`);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #answered({ id, value, error }) {
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    return error ? reject(new Error(error)) : resolve(value);
  }
}
