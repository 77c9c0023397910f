// The ways in which work leaves the page: as a link, or as a file.
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { problemsOf } from "../engine/engine";
import type { Problem } from "../engine/protocol";
import { chosenImport, STRIKES } from "../state/imports";
import { jobs } from "../state/jobs";
import { vocabulary } from "../state/language";
import { linkTo } from "../state/link";
import { complain } from "../state/notices";
import { labelOf } from "../state/options";
import { scenarioPath, scenarioText, work } from "../state/work";
import { Dialog, ProblemText } from "./parts";

export function Share({ onClose }: { onClose: () => void }): JSX.Element {
  const [link, setLink] = useState<string | Problem[]>("");
  const [isCopied, setCopied] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => void linkTo(work.value).catch(problemsOf).then(setLink), []);
  if (typeof link !== "string") {
    return (
      <Dialog title="Share" onClose={onClose}>
        {link.map((problem) => (
          <ProblemText problem={problem} />
        ))}
      </Dialog>
    );
  }
  // Where the browser allows no copying, the text is at least selected.
  const copy = async (): Promise<void> => {
    field.current?.select();
    await navigator.clipboard.writeText(link);
    setCopied(true);
  };
  return (
    <Dialog title="Share" onClose={onClose}>
      <p>The link holds the scenario and its rule. It holds none of your logs, games or decks.</p>
      {location.protocol === "file:" && (
        <p class="help">
          It starts with this page's place on your disk. Others can paste it into their own copy of
          the page.
        </p>
      )}
      <textarea ref={field} aria-label="Link" readOnly rows={4} value={link} />
      <button class="main" disabled={!link} onClick={() => void copy().catch(() => undefined)}>
        {isCopied ? "Copied" : "Copy"}
      </button>
    </Dialog>
  );
}

function save(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function Download({ onClose }: { onClose: () => void }): JSX.Element {
  const { name, view } = work.value;
  const { phase, text } = jobs[view].state.value;
  const saveReport = (format: string, file: string): void => {
    jobs[view].write(format).then(
      (report) => save(file, report),
      (error: unknown) => {
        complain(...problemsOf(error));
        onClose();
      },
    );
  };
  const imported = chosenImport()?.command.endsWith("log") ? STRIKES : "imported.json";
  return (
    <Dialog title="Download" onClose={onClose}>
      <h3>The scenario</h3>
      <p class="help">
        It holds its rule too. <code>truehit run</code> takes it, and gives the same counts.
      </p>
      <button class="main" onClick={() => save(scenarioPath.value, scenarioText.value)}>
        {scenarioPath.value}
      </button>
      <h3>The result of {labelOf(view)}</h3>
      {phase !== "done" && <p class="help">There is no finished one.</p>}
      <p class="buttons">
        {view === "import"
          ? text && <button onClick={() => save(imported, text)}>{imported}</button>
          : vocabulary.formats.map((format) => (
              <button
                disabled={phase !== "done"}
                onClick={() => saveReport(format.name, `${name}-${view}${format.extension}`)}
              >
                {format.name} <span class="type">{format.extension}</span>
              </button>
            ))}
      </p>
    </Dialog>
  );
}
