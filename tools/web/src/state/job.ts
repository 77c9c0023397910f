// The work behind one view of the results. It has a worker of its own, which keeps its last answer.
import { signal } from "@preact/signals";

import { Engine, problemsOf } from "../engine/engine";
import type { Outcome, Problem } from "../engine/protocol";

export interface JobState {
  phase: "idle" | "working" | "done" | "stopped" | "failed";
  /** The engine's report. While the job is not done, it has only `reportTrials` in it. */
  html?: string;
  reportTrials?: number;
  /** Whether `html` is still that of the inputs before. */
  isStale?: boolean;
  /** Whether that stale report lacks some of its trials. */
  wasPartial?: boolean;
  outcome?: Outcome;
  problems?: Problem[];
  /** What an importer wrote. */
  text?: string;
}

export function isPartial({ isStale, wasPartial, reportTrials }: JobState): boolean {
  return isStale ? Boolean(wasPartial) : reportTrials !== undefined;
}

/** After a failure. A finished answer stays in sight, though no worker has it to pin or download. */
function remainsOf(state: JobState): JobState {
  if (state.phase === "done") return { ...state, phase: "stopped" };
  return { phase: "failed", html: state.isStale || isPartial(state) ? undefined : state.html };
}

export interface JobProgress {
  fraction?: number;
  rolled?: number;
  total?: number;
}

export interface JobContext {
  engine: Engine;
  signal: AbortSignal;
  show: (state: Partial<JobState>) => void;
  progress: (progress: JobProgress) => void;
}

export interface Task {
  /** All that its answer depends on. Objects count as equal only if they are the same. */
  inputs: unknown[];
  perform: (context: JobContext) => Promise<Partial<JobState>>;
}

/** So that a word or a slider's move is answered once, and not at each step. */
const PAUSE_MS = 120;
const PROGRESS_MS = 100;

export class Job {
  readonly state = signal<JobState>({ phase: "idle" });
  readonly progress = signal<JobProgress>({});
  private readonly engine = new Engine();
  private task?: Task;
  private controller = new AbortController();
  /** New work waits for it, so that a change loses no pin or download that was asked for before. */
  private writing?: Promise<unknown>;

  /** Drops an answer that is not the task's. It works on a new one only if that `isWanted`. */
  follow(task: Task | undefined, isWanted: boolean): void {
    const before = this.task?.inputs;
    const isSame = (inputs: unknown[]): boolean =>
      inputs.length === before?.length && inputs.every((input, at) => input === before[at]);
    if (task && isSame(task.inputs)) return;
    this.task = isWanted ? task : undefined;
    if (this.task) return this.start(before ? PAUSE_MS : 0);
    this.controller.abort();
    if (this.state.peek().phase !== "idle") this.state.value = { phase: "idle" };
  }

  start(pause = 0): void {
    this.controller.abort();
    const { task, engine } = this;
    if (!task) return;
    const controller = (this.controller = new AbortController());
    const { signal } = controller;
    const show = (state: Partial<JobState>): void => {
      if (!signal.aborted) this.state.value = { ...this.state.peek(), isStale: false, ...state };
    };
    let shown = 0;
    const progress = (latest: JobProgress): void => {
      if (signal.aborted || performance.now() - shown < PROGRESS_MS) return;
      shown = performance.now();
      this.progress.value = latest;
    };
    engine.onProgress = (fraction): void => progress({ fraction });
    const before = this.state.peek();
    this.state.value = {
      phase: "working",
      html: before.html,
      isStale: true,
      wasPartial: isPartial(before),
    };
    this.progress.value = {};
    const fail = (error: unknown): void => {
      if (signal.aborted) return;
      controller.abort();
      this.state.value = { ...remainsOf(this.state.peek()), problems: problemsOf(error) };
    };
    const perform = async (): Promise<void> => {
      await this.writing;
      signal.throwIfAborted();
      engine.onLoss = fail;
      const cancel = (): void => engine.cancel();
      signal.addEventListener("abort", cancel);
      const state = await task.perform({ engine, signal, show, progress });
      signal.removeEventListener("abort", cancel);
      show({ ...state, phase: "done", reportTrials: undefined });
    };
    setTimeout(() => void perform().catch(fail), pause);
  }

  /** The finished answer, in bytes so that it keeps the mark that a spreadsheet needs. */
  async write(format: string): Promise<Blob> {
    const written = this.engine.ask("write", { format });
    this.writing = written.catch(() => undefined);
    return new Blob([(await written).bytes]);
  }

  stop(): void {
    const state = this.state.peek();
    if (state.phase !== "working") return;
    this.controller.abort();
    this.state.value = { ...(state.isStale ? {} : state), phase: "stopped" };
  }
}
