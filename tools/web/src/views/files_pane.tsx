// The user's files, what each is taken for, and the ways to bring more.
import { samples } from "built:shipped";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { arrivalsOf } from "../state/dropping";
import { encoding, FILE_KINDS, held, type FileKind, type Held } from "../state/files";
import { takeFiles, takeText } from "../state/intake";
import { TextInput } from "./parts";

const SAMPLES = {
  "OHRRPGCE game": /\.rpg$/,
  "KanColle deck": /^(deck|start2|tables)/,
  "KanColle battle logs": /^(night-export|poi-battle|start2|tables)/,
};

function takeSamples(pattern: RegExp): void {
  const chosen = Object.entries(samples).filter(([path]) => pattern.test(path));
  const bytesOf = (base64: string): Blob =>
    new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]);
  void takeFiles(chosen.map(([path, base64]) => ({ path, content: bytesOf(base64) })));
}

export function Chooser({ label, isFolder }: { label: string; isFolder?: boolean }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: JSX.TargetedEvent<HTMLInputElement>): void => {
    void takeFiles(arrivalsOf(currentTarget.files ?? []));
    currentTarget.value = ""; // so that the same file can be chosen again
  };
  return (
    <>
      <button onClick={() => input.current?.click()}>{label}</button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...{ webkitdirectory: isFolder }}
        onChange={take}
      />
    </>
  );
}

function sizeText({ files }: Held): string {
  const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return files.size > 1 ? `${files.size} files, ${size}` : size;
}

function FileRow({ file }: { file: Held }): JSX.Element {
  const replace = (...others: Held[]): void => {
    held.value = held.value.flatMap((each) => (each === file ? others : each));
  };
  return (
    <li>
      <span class="name">
        {file.name} <span class="type">{sizeText(file)}</span>
      </span>
      <select
        aria-label={`Kind of ${file.name}`}
        value={file.kind}
        onChange={(event) => replace({ ...file, kind: event.currentTarget.value as FileKind })}
      >
        {Object.entries(FILE_KINDS).map(([kind, words]) => (
          <option value={kind}>{words}</option>
        ))}
      </select>
      <button class="quiet" aria-label={`Remove ${file.name}`} onClick={() => replace()}>
        ✕
      </button>
    </li>
  );
}

export function FilesPane(): JSX.Element {
  const [pasted, setPasted] = useState("");
  const takePasted = (): void => {
    void takeText(pasted);
    setPasted("");
  };
  return (
    <div class="form files">
      <div class="drop-hint">
        <p>
          Drop or paste a rule, a scenario, a log, a game, or a deck with its tables, anywhere on
          the page.
        </p>
        <p class="buttons">
          <Chooser label="Choose files" />
          <Chooser label="Choose a folder" isFolder />
        </p>
        <p class="help">
          They stay in this browser until you remove them. Nothing leaves your machine.
        </p>
      </div>
      <ul aria-label="Your files">
        {held.value.map((file, at) => (
          <FileRow key={at} file={file} />
        ))}
      </ul>
      {held.value.length > 1 && (
        <button class="small" onClick={() => (held.value = [])}>
          Remove all
        </button>
      )}
      <label>
        Text or a link
        <textarea
          rows={3}
          spellcheck={false}
          value={pasted}
          onInput={(event) => setPasted(event.currentTarget.value)}
        />
      </label>
      <button class="small" disabled={!pasted.trim()} onClick={takePasted}>
        Open this text
      </button>
      <label>
        Encoding
        <TextInput
          value={encoding.value}
          placeholder="detected"
          onText={(typed) => (encoding.value = typed)}
        />
      </label>
      <p class="help">
        Of files that are not Unicode, such as shift-jis. Drop a rule or a scenario again to apply
        it.
      </p>
      <p>Made-up files to try</p>
      <p class="buttons">
        {Object.entries(SAMPLES).map(([label, pattern]) => (
          <button class="small" onClick={() => takeSamples(pattern)}>
            {label}
          </button>
        ))}
      </p>
    </div>
  );
}
