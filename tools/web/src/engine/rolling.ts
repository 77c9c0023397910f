// Shares a run's trials out among workers, one for each core.
//
// It goes in rounds, each of which takes every case to the same number of trials, so that all the
// figures close in together. A chunk of trials has its own random streams and tallies merge
// exactly, so the end result depends neither on the rounds nor on who rolled what.
import { Engine } from "./engine";
import type { Files, Order } from "./protocol";

const SLICE_SECONDS = 0.1;
const SHORTEST_ROUND_SECONDS = 0.3;
const LONGEST_ROUND_SECONDS = 5;
const MOST_GROWTH = 64;

const rollers = Array.from({ length: navigator.hardwareConcurrency || 1 }, () => new Engine());

export const workerCount = rollers.length;

export interface Rolling {
  /** It has made the run that gave the orders, and takes the tallies. */
  leader: Engine;
  path: string;
  files: Files;
  orders: Order[];
  chunkTrials: number;
  signal: AbortSignal;
  onTrials: (rolled: number, total: number) => void;
  /** Called after each round but the last, before the leader is given any later tally. */
  onRound: (rolled: number) => void;
}

interface CaseState {
  order: Order;
  /** The first trial that nobody has been given. */
  next: number;
  secondsAChunk: number;
  hasError: boolean;
}

interface Slice {
  state: CaseState;
  first: number;
  count: number;
}

/** Cuts each slice only when it is asked for, so that it is sized by the latest speed. */
function* slicesOf(cases: CaseState[], goal: number, chunkTrials: number): Generator<Slice> {
  const workersACase = Math.ceil(workerCount / cases.length);
  for (const state of cases) {
    const end = Math.min(goal, state.order.trials);
    const fairShare = Math.ceil((end - state.next) / chunkTrials / workersACase);
    while (state.next < end && !state.hasError) {
      const chunks = Math.max(1, Math.min(fairShare, SLICE_SECONDS / state.secondsAChunk));
      const first = state.next;
      state.next = Math.min(end, first + Math.floor(chunks) * chunkTrials);
      yield { state, first, count: state.next - first };
    }
  }
}

function secondsSince(start: number): number {
  return (performance.now() - start) / 1000;
}

/** Only one may be under way, since they share the workers. */
export async function rollOrders(rolling: Rolling): Promise<void> {
  const { leader, orders, chunkTrials, signal } = rolling;
  const total = orders.reduce((sum, order) => sum + order.trials, 0);
  const loaded = new Set<Engine>();
  let rolled = 0;
  let added: Promise<unknown> = Promise.resolve();
  let failure: Error | undefined;

  async function work(roller: Engine, slices: Iterable<Slice>): Promise<void> {
    for (const { state, first, count } of slices) {
      if (!loaded.has(roller)) await roller.ask("load", { path: rolling.path }, rolling.files);
      loaded.add(roller);
      signal.throwIfAborted();
      const start = performance.now();
      const { bytes, error } = await roller.ask("roll", { order: state.order, first, count });
      signal.throwIfAborted();
      if (failure) throw failure;
      state.secondsAChunk = secondsSince(start) / Math.ceil(count / chunkTrials);
      state.hasError ||= error !== undefined;
      // Not awaited, since the leader may be busy with a report.
      added = leader
        .ask("add", { index: state.order.index, first, error }, bytes)
        .catch((reason: Error) => (failure ??= reason));
      rolled += count;
      rolling.onTrials(rolled, total);
    }
  }

  signal.addEventListener("abort", () => rollers.forEach((roller) => roller.cancel()));
  const start = performance.now();
  let cases = orders.map((order) => ({ order, next: 0, secondsAChunk: Infinity, hasError: false }));
  for (let chunks = Math.ceil(workerCount / cases.length); cases.length > 0;) {
    const slices = slicesOf(cases, chunks * chunkTrials, chunkTrials);
    await Promise.all(rollers.map((roller) => work(roller, slices)));
    cases = cases.filter((state) => state.next < state.order.trials && !state.hasError);
    if (cases.length > 0) rolling.onRound(rolled);
    // The next round is to take about as long as all before it.
    const seconds = secondsSince(start);
    const wanted = Math.min(Math.max(seconds, SHORTEST_ROUND_SECONDS), LONGEST_ROUND_SECONDS);
    chunks += Math.ceil(chunks * Math.min(wanted / seconds, MOST_GROWTH));
  }
  await added;
  if (failure) throw failure;
}
