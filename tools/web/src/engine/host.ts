// The functions that tools/web/wasm/host.h declares. Their numbers are addresses and sizes.
import { inflate, inflateInit2, type Stream } from "pako/lib/zlib/inflate.js";

import { decode, detectEncoding, knowsEncoding } from "./encodings";
import type { Bytes } from "./protocol";

export class Host {
  /** What the engine has yet to take, with the next one last, and what it has given. */
  waiting: Uint8Array[] = [];
  given: Bytes[] = [];
  private stream: Stream = { avail_in: 0, avail_out: 0, msg: "" };

  constructor(
    private readonly memory: WebAssembly.Memory,
    readonly progress: (fraction: number) => void,
  ) {}

  nextSize(): number {
    return this.waiting.at(-1)?.length ?? 0;
  }

  copyNext(to: number): void {
    this.view(to, this.nextSize()).set(this.waiting.pop() ?? []);
  }

  give(from: number, size: number): void {
    this.given.push(this.view(from, size).slice());
  }

  detectEncoding(from: number, size: number): void {
    this.queue(detectEncoding(this.view(from, size)));
  }

  decode(encoding: number, from: number, size: number): number {
    const { text, length } = decode(this.textAt(encoding), this.view(from, size));
    this.queue(text);
    return length;
  }

  knowsEncoding(encoding: number): boolean {
    return knowsEncoding(this.textAt(encoding));
  }

  inflateInit(windowBits: number): void {
    inflateInit2(this.stream, windowBits);
  }

  inflate(from: number, to: number, sizes: number): number {
    const left = new Uint32Array(this.memory.buffer, sizes, 2);
    const [offered = 0, room = 0] = left;
    Object.assign(this.stream, { input: this.view(from, offered), next_in: 0, avail_in: offered });
    Object.assign(this.stream, { output: this.view(to, room), next_out: 0, avail_out: room });
    const status = inflate(this.stream, 0);
    left.set([this.stream.avail_in, this.stream.avail_out]);
    // 0 is Z_OK, and 1 is Z_STREAM_END.
    if (status !== 0 && status !== 1) this.queue(this.stream.msg);
    return status;
  }

  private view(start: number, size?: number): Bytes {
    return new Uint8Array(this.memory.buffer, start, size);
  }

  private textAt(start: number): string {
    const rest = this.view(start);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  private queue(text: string): void {
    this.waiting.push(new TextEncoder().encode(text));
  }
}
