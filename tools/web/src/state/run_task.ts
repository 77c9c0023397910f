// A run: exact values first, and then reports as the workers' trials come in.
import type { Arguments, Files } from "../engine/protocol";
import { rollOrders, workerCount } from "../engine/rolling";
import type { JobContext, JobState } from "./job";
import { vocabulary } from "./language";

/** A report is made no sooner than this after the last, nor than thrice the time that one took. */
const REPORT_MS = 250;

export async function performRun(
  path: string,
  files: Files,
  given: Arguments,
  { engine, signal, show, progress }: JobContext,
): Promise<Partial<JobState>> {
  const start = performance.now();
  const exact = await engine.call("run", { ...given, path: [path] }, files, "html");
  signal.throwIfAborted();
  if (exact.orders.length === 0) return { html: exact.text, outcome: exact };
  show({ html: exact.text, reportTrials: 0 });
  engine.onProgress = undefined; // from here on, it is the trials that count

  const report = async (): Promise<Partial<JobState>> => {
    const seconds = (performance.now() - start) / 1000;
    const repeated = engine.ask("repeat", { seconds, workers: workerCount });
    const [outcome, html] = await Promise.all([repeated, engine.write("html")]);
    return { html, outcome };
  };
  let due = performance.now() + REPORT_MS;
  let latest = Promise.resolve();
  await rollOrders({
    leader: engine,
    path,
    files,
    orders: exact.orders,
    chunkTrials: vocabulary.chunk_trials,
    signal,
    onTrials: (rolled, total) => progress({ fraction: rolled / total, rolled, total }),
    onRound: (reportTrials) => {
      const begun = performance.now();
      if (begun < due) return;
      due = Infinity;
      latest = report().then(({ html }) => {
        show({ html, reportTrials });
        due = performance.now() + Math.max(REPORT_MS, 3 * (performance.now() - begun));
      });
      // The leader is gone if this fails, so the next tally that it is given fails too.
      latest.catch(() => undefined);
    },
  }).catch(async (error: unknown) => {
    await latest; // its failure came first
    throw error;
  });
  await latest;
  signal.throwIfAborted();
  return report();
}
