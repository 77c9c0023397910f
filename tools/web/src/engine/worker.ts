// A worker with one copy of the engine. It answers each request in turn.
import start from "built:glue";

import { Host } from "./host";
import type { Bytes, FromWorker, ToWorker } from "./protocol";

const PAGES_IN_A_MEGABYTE = 16;
const FIRST_MEGABYTES = 16; // as it is linked

let host: Host;
let answerRequest: () => number;

function send(message: FromWorker): void {
  postMessage(message, { transfer: "bytes" in message ? [message.bytes.buffer] : [] });
}

async function bytesOf(content: Blob | string | Bytes): Promise<Bytes> {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return content instanceof Blob ? new Uint8Array(await content.arrayBuffer()) : content;
}

/** A worker's end has no event, but frees its locks. A page from plain HTTP has none, and does without. */
function holdLock(): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const lock = `truehit.worker.${crypto.randomUUID()}`;
    const hold = (): Promise<never> => new Promise(() => resolve(send({ lock })));
    navigator.locks.request(lock, hold).catch(reject);
  }).catch(() => undefined);
}

async function begin(module: WebAssembly.Module, megabytes: number): Promise<void> {
  await holdLock();
  const wasmMemory = new WebAssembly.Memory({
    initial: FIRST_MEGABYTES * PAGES_IN_A_MEGABYTE,
    maximum: megabytes * PAGES_IN_A_MEGABYTE,
  });
  host = new Host(wasmMemory, (fraction) => send({ fraction }));
  const engine = await start({
    host,
    wasmMemory,
    locateFile: (name) => name,
    instantiateWasm: (imports, take) => take(new WebAssembly.Instance(module, imports)),
  });
  answerRequest = engine._answer_request;
}

async function take(message: ToWorker): Promise<void> {
  if ("module" in message) return begin(message.module, message.megabytes);
  const contents = [JSON.stringify(message.request), ...message.attached];
  host.waiting = (await Promise.all(contents.map(bytesOf))).reverse();
  host.given = [];
  if (!answerRequest()) return send({ failure: "memory", detail: "" });
  const answer = JSON.parse(new TextDecoder().decode(host.given.pop())) as object;
  send({ answer, bytes: host.given.pop() ?? new Uint8Array() });
}

function fail(error: unknown): void {
  const detail = String(error);
  // Browsers word these two differently, and give them no type of their own.
  const isStack = /call stack|recursion/i.test(detail);
  const isMemory = error instanceof RangeError || /out of memory/i.test(detail);
  send({ failure: isStack ? "stack" : isMemory ? "memory" : "other", detail });
}

let queue = Promise.resolve();
onmessage = (event: MessageEvent<ToWorker>): void => {
  queue = queue.then(() => take(event.data)).catch(fail);
};
