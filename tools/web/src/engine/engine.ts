// The page's end of one worker.
import packedEngine from "built:wasm";
import workerScript from "built:worker";

import type { Arguments, Bytes, Files, FromWorker, Problem, Requests, ToWorker } from "./protocol";

/** What the engine, or the page, says against some input. */
export class Refusal extends Error {
  constructor(readonly problems: Problem[]) {
    super(problems.map((problem) => problem.message).join("\n"));
  }
}

export function problemsOf(error: unknown): Problem[] {
  return error instanceof Refusal ? error.problems : [{ message: String(error) }];
}

/** A phone ends the whole page for using too much, so a worker gets a part of what it has. */
function megabytesOfWorker(): number {
  const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 4;
  return Math.min(2048, gigabytes * 256);
}

function problemOf(failure: "memory" | "stack" | "other", detail: string): Problem {
  if (failure === "memory") {
    return {
      message: `This ran out of memory. The limit on this device is ${megabytesOfWorker()} MB.`,
      hint: "Try fewer cases, outputs or rows, or the command line.",
    };
  }
  if (failure === "stack") {
    return {
      message: "This is nested more deeply than the browser allows.",
      hint: "Name its parts with `let`, or use the command line.",
    };
  }
  return { message: `The engine failed: ${detail}` };
}

let program: { module: WebAssembly.Module; script: string };

/** Must have ended before any Engine is asked. */
export async function compileEngine(): Promise<void> {
  const unpacked = new Blob([packedEngine]).stream().pipeThrough(new DecompressionStream("gzip"));
  program = {
    module: await WebAssembly.compile(await new Response(unpacked).arrayBuffer()),
    script: URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" })),
  };
}

type Answer<Kind extends keyof Requests> = Requests[Kind][1] & { bytes: Bytes };

/** It starts its worker when it is first asked, and again after that has been ended. */
export class Engine {
  onProgress?: (fraction: number) => void;
  /** Called when the worker has failed or died, and all that it kept is gone. */
  onLoss?: (reason: Refusal) => void;
  private worker?: Worker;
  private waiting: { resolve: (answer: never) => void; reject: (error: Error) => void }[] = [];

  /** Requests are answered in the order of the calls. It throws a Refusal, unless it is cancelled. */
  ask<Kind extends keyof Requests>(
    kind: Kind,
    fields: Requests[Kind][0],
    attached: Files | Bytes = new Map(),
  ): Promise<Answer<Kind>> {
    const hasFiles = attached instanceof Map;
    this.send({
      request: { kind, ...fields, files: hasFiles ? [...attached.keys()] : [] },
      attached: hasFiles ? [...attached.values()] : [attached],
    });
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  async write(format: string): Promise<string> {
    return new TextDecoder().decode((await this.ask("write", { format })).bytes);
  }

  /** A command and its report, with no other request between the two. */
  async call(
    command: string,
    given: Arguments,
    files: Files,
    format: string,
  ): Promise<Answer<"call"> & { text: string }> {
    const called = this.ask("call", { command, arguments: given }, files);
    const [outcome, text] = await Promise.all([called, this.write(format)]);
    return { ...outcome, text };
  }

  /** A busy worker reads no message, so ending it is the only way to stop it. */
  cancel(): void {
    if (this.waiting.length > 0) this.end(new Error("cancelled"));
  }

  private end(reason: Error): void {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.waiting.splice(0)) reject(reason);
  }

  private lose(problem: Problem): void {
    const reason = new Refusal([problem]);
    this.end(reason);
    this.onLoss?.(reason);
  }

  private watch(lock: string): void {
    const { worker } = this;
    void navigator.locks.request(lock, () => {
      if (worker === this.worker) this.lose({ message: "The browser ended the engine's worker." });
    });
  }

  private send(message: ToWorker): void {
    if (!this.worker) {
      this.worker = new Worker(program.script);
      this.worker.onmessage = (event: MessageEvent<FromWorker>): void => this.take(event.data);
      this.worker.onerror = (event): void => this.take({ failure: "other", detail: event.message });
      this.send({ module: program.module, megabytes: megabytesOfWorker() });
    }
    this.worker.postMessage(message);
  }

  private take(message: FromWorker): void {
    if ("fraction" in message) return this.onProgress?.(message.fraction);
    if ("lock" in message) return this.watch(message.lock);
    if ("failure" in message) return this.lose(problemOf(message.failure, message.detail));
    const asker = this.waiting.shift();
    const { answer, bytes } = message;
    if (answer.problems) asker?.reject(new Refusal(answer.problems));
    else asker?.resolve({ ...answer, bytes } as never);
  }
}
