// Modules that build.ts makes, and one of a library that has no types.

declare module "built:wasm" {
  /** The engine, gzipped. */
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "built:worker" {
  const script: string;
  export default script;
}

declare module "built:shipped" {
  /** The text of each scenario under scenarios/, by its path there. */
  export const scenarios: Record<string, string>;
  /** The files of scenarios/samples, in Base64. */
  export const samples: Record<string, string>;
}

declare module "built:glue" {
  export default function start(options: {
    host: object;
    wasmMemory: WebAssembly.Memory;
    locateFile: (name: string) => string;
    instantiateWasm: (
      imports: WebAssembly.Imports,
      take: (instance: WebAssembly.Instance) => void,
    ) => void;
  }): Promise<{ _answer_request: () => number }>;
}

declare module "pako/lib/zlib/inflate.js" {
  export interface Stream {
    input?: Uint8Array;
    output?: Uint8Array;
    next_in?: number;
    next_out?: number;
    avail_in: number;
    avail_out: number;
    msg: string;
  }
  export function inflateInit2(stream: Stream, windowBits: number): number;
  export function inflate(stream: Stream, flush: number): number;
}
