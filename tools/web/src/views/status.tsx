// How far a view's work has come, with the buttons that stop it or act on its result.
import type { ComponentChildren, JSX } from "preact";

import { workerCount } from "../engine/rolling";
import type { Job, JobProgress, JobState } from "../state/job";

const compact = new Intl.NumberFormat("en", {
  notation: "compact",
  compactDisplay: "long",
  maximumSignificantDigits: 3,
});

function statusText({ phase, reportTrials }: JobState, { rolled, total }: JobProgress): string {
  if (phase === "done") return "Done";
  if (phase === "failed") return "No result";
  if (phase === "stopped") {
    if (reportTrials === undefined) return "Stopped";
    return `Stopped. The report has ${compact.format(reportTrials)} trials.`;
  }
  if (reportTrials === undefined) return "Working";
  const counts =
    rolled && total ? `: ${compact.format(rolled)} of ${compact.format(total)} trials` : "";
  return `Rolling on ${workerCount} ${workerCount === 1 ? "core" : "cores"}${counts}`;
}

export function Status({ job, children }: { job: Job; children?: ComponentChildren }): JSX.Element {
  const [state, progress] = [job.state.value, job.progress.value];
  const isWorking = state.phase === "working";
  const fraction = Number.isFinite(progress.fraction) ? progress.fraction : undefined;
  return (
    <div class="status" data-phase={state.phase}>
      {/* A screen reader is not to read out each step. */}
      <span role="status" aria-busy={isWorking}>
        {statusText(state, progress)}
      </span>
      {(isWorking || state.phase === "stopped" || state.phase === "failed") && (
        <button class="small" onClick={() => (isWorking ? job.stop() : job.start())}>
          {isWorking ? "Stop" : "Start again"}
        </button>
      )}
      {children}
      {isWorking && <progress aria-label="Progress" value={fraction ?? 0} />}
    </div>
  );
}
