// Keeps the view in sight answered, as the work and the files change.
import { effect, untracked } from "@preact/signals";

import type { Arguments, Files } from "../engine/protocol";
import { filesOf, pinned } from "./files";
import { chosenImport, chosenLog } from "./imports";
import { Job, type JobState, type Task } from "./job";
import { scenarioFiles } from "./language";
import { argumentsOf, askedArguments } from "./options";
import { performRun } from "./run_task";
import { scenarioPath, VIEWS, work, type View } from "./work";

export const jobs = Object.fromEntries(VIEWS.map((view) => [view, new Job()])) as Record<View, Job>;

/** A comparison waits for the run, whose progress and errors are shown meanwhile. */
export function jobInSight(): Job {
  const { view } = work.value;
  return view === "compare" && jobs.compare.state.value.phase === "idle" ? jobs.run : jobs[view];
}

function inputsOf(command: string, given: Arguments, files: Files): unknown[] {
  return [command, JSON.stringify(given), ...[...files].flat()];
}

function commandTask(
  command: string,
  own: Arguments = {},
  more: Files = new Map(),
): Task | undefined {
  const given: Arguments = { ...argumentsOf(command), ...own, path: [scenarioPath.value] };
  if (askedArguments(command).some(({ key, is_required }) => is_required && !given[key])) return;
  const files = new Map([...more, ...scenarioFiles.value]);
  return {
    inputs: inputsOf(command, given, files),
    perform: async ({ engine }): Promise<Partial<JobState>> => {
      const outcome = await engine.call(command, given, files, "html");
      return { html: outcome.text, outcome };
    },
  };
}

function runTask(): Task {
  const [path, files, given] = [scenarioPath.value, scenarioFiles.value, argumentsOf("run")];
  return {
    inputs: inputsOf("run", given, files),
    perform: (context) => performRun(path, files, given, context),
  };
}

function fitTask(): Task | undefined {
  const log = chosenLog();
  return log && commandTask("fit", { log: [log.name] }, filesOf(log));
}

function compareTask(): Task | undefined {
  const [old, run, given] = [pinned.value, jobs.run.state.value, argumentsOf("diff")];
  if (!old || run.phase !== "done") return;
  return {
    inputs: [old, run, JSON.stringify(given)],
    perform: async ({ engine, signal }): Promise<Partial<JobState>> => {
      const current = await jobs.run.write("json");
      signal.throwIfAborted();
      const files: Files = new Map([
        ["pinned", old.result],
        ["current", current],
      ]);
      const paths = { old: ["pinned"], new: ["current"] };
      const outcome = await engine.call("diff", { ...given, ...paths }, files, "html");
      return { html: outcome.text, outcome };
    },
  };
}

function importTask(): Task | undefined {
  const chosen = chosenImport();
  if (!chosen || chosen.missing.length > 0) return;
  const { command, files, paths } = chosen;
  const given = { ...argumentsOf(command), ...paths };
  return {
    inputs: inputsOf(command, given, files),
    perform: async ({ engine, signal, show }): Promise<Partial<JobState>> => {
      // A game's contents come first, since they are of most use when a name is refused.
      const listing = { ...paths, encoding: given.encoding ?? [], list: ["true"] };
      const contents = paths.game && (await engine.call(command, listing, files, "html"));
      signal.throwIfAborted();
      show({ html: contents?.text });
      const outcome = await engine.call(command, given, files, "table");
      return { text: outcome.text, outcome };
    },
  };
}

export function watchJobs(): void {
  const tasks: Record<View, () => Task | undefined> = {
    run: runTask,
    explain: () => commandTask("explain"),
    solve: () => commandTask("solve"),
    fit: fitTask,
    compare: compareTask,
    import: importTask,
  };
  for (const view of VIEWS) {
    effect(() => {
      const shown = work.value.view;
      const task = tasks[view]();
      const isWanted = view === shown || (view === "run" && shown === "compare");
      untracked(() => jobs[view].follow(task, isWanted));
    });
  }
}
