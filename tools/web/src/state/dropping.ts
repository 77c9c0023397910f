// The browser's events that bring files: a drop, a paste or a choice.
import { signal } from "@preact/signals";

import { takeFiles, takeText, type Arrival } from "./intake";

export const isDragging = signal(false);

let dragTimer = 0;

/** A drag sends no reliable event when it is given up, but repeats one while it lasts. */
export function noteDrag(): void {
  isDragging.value = true;
  clearTimeout(dragTimer);
  dragTimer = window.setTimeout(() => (isDragging.value = false), 600);
}

export function arrivalsOf(files: Iterable<File>): Arrival[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, content: file }));
}

/** Hidden files and folders inside one are passed over, as on the command line. */
async function filesUnder(entry: FileSystemEntry): Promise<Arrival[]> {
  if (entry.isFile) {
    const content = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), content }];
  }
  const folder = (entry as FileSystemDirectoryEntry).createReader();
  const found: Arrival[][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      folder.readEntries(resolve, reject),
    );
    if (some.length === 0) return found.flat();
    for (const inner of some) if (!inner.name.startsWith(".")) found.push(await filesUnder(inner));
  }
}

async function droppedFiles({ items }: DataTransfer): Promise<Arrival[]> {
  const found = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesUnder(entry) : arrivalsOf(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}

function isInField(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest("input, textarea, .cm-editor") !== null;
}

export function watchArrivals(): void {
  const onFiles = (type: "dragover" | "drop", act: (data: DataTransfer) => void): void => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation(); // or an editor would insert the file's text as well
      act(event.dataTransfer);
    };
    addEventListener(type, listener, { capture: true });
  };
  onFiles("dragover", noteDrag);
  onFiles("drop", (data) => {
    isDragging.value = false;
    void takeFiles(droppedFiles(data));
  });

  addEventListener("paste", ({ clipboardData: data, target }) => {
    if (!data || isInField(target)) return;
    if (data.files.length > 0) void takeFiles(arrivalsOf(data.files));
    else if (data.getData("text").trim()) void takeText(data.getData("text"));
  });
}
