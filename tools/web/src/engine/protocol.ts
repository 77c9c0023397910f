// What the page asks of the engine, and what comes back. tools/web/wasm/requests.cpp answers.

export type Bytes = Uint8Array<ArrayBuffer>;

/** Contents by path. */
export type Files = Map<string, Blob | string>;

/** Each argument's values as they would be typed. A flag's is "true". */
export type Arguments = Record<string, string[]>;

export interface Problem {
  message: string;
  hint?: string;
  file?: string;
  /** These three count characters from 1, and are 0 where they do not apply. */
  line?: number;
  column?: number;
  length?: number;
  excerpt?: string;
  setting?: string;
  context?: string[];
  related?: Problem[];
}

export interface Argument {
  key: string;
  help: string;
  form: string;
  is_flag: boolean;
  is_required: boolean;
  repeats: boolean;
  choices: string[];
}

export interface Vocabulary {
  chunk_trials: number;
  reserved: string[];
  unreserved: string[];
  types: string[];
  functions: { name: string; parameters: string; draws: boolean }[];
  formats: { name: string; extension: string }[];
  commands: Record<string, { summary: string; arguments: Argument[] }>;
}

/** The trials that one case of a run needs. */
export interface Order {
  index: number;
  id: string;
  trials: number;
  seed: string;
  hash: string;
}

export interface Outcome {
  passed: boolean;
  warnings: string[];
  notes: string[];
  complaints: Problem[];
}

export interface Requests {
  vocabulary: [object, Vocabulary];
  /** Gives the file as UTF-8. */
  decode: [{ path: string; encoding: string }, { warnings: string[] }];
  recognise: [{ path: string }, { is_battle_log: boolean }];
  /** A run rolls nothing, and gives its orders. */
  call: [{ command: string; arguments: Arguments }, Outcome & { orders: Order[] }];
  /** Takes a tally for the last run. */
  add: [{ index: number; first: number; error?: string }, object];
  /** Makes that run again, with the tallies so far. */
  repeat: [{ seconds: number; workers: number }, Outcome];
  /** Gives the last command's report, or its text. */
  write: [{ format: string }, object];
  load: [{ path: string }, { cases: number }];
  /** Gives a tally of the loaded scenario, unless a trial has an error. */
  roll: [{ order: Order; first: number; count: number }, { error?: string }];
}

export type ToWorker =
  | { module: WebAssembly.Module; megabytes: number }
  | { request: object; attached: (Blob | string | Bytes)[] };

export type FromWorker =
  | { fraction: number }
  /** The worker holds this lock for as long as it lives. */
  | { lock: string }
  | { answer: { problems?: Problem[] }; bytes: Bytes }
  | { failure: "memory" | "stack" | "other"; detail: string };

/** A type as the `rules` command describes it. */
export interface ValueType {
  type: "int" | "real" | "bool" | "choice" | "list";
  min?: number | null;
  max?: number | null;
  choices?: string[];
  of?: ValueType;
  fields?: Declaration[];
}

/** An input, or a field of a record. */
export interface Declaration extends ValueType {
  name: string;
  help?: string;
  default?: unknown;
  default_text?: string;
}

export interface RuleDescription {
  help: string;
  inputs: Declaration[];
  outputs: { name: string; help: string; kind: string; choices?: string[] }[];
}
