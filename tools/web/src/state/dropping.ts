// The browser's events that bring files: a drop, a paste or a choice.
import { signal } from "@preact/signals";

import { takeFiles, takeText, unreadable, type Arrival } from "./intake";

export const isDragging = signal(false);

let dragTimer = 0;

/** A drag sends no reliable event when it is given up, but repeats one while it lasts. */
export function noteDrag(): void {
  isDragging.value = true;
  clearTimeout(dragTimer);
  dragTimer = window.setTimeout(() => (isDragging.value = false), 600);
}

export function takeDrop(arrivals: Arrival[] | Promise<Arrival[]>): void {
  isDragging.value = false;
  void takeFiles(arrivals);
}

export function arrivalsOf(files: Iterable<File>): Arrival[] {
  return [...files].map((file) => ({ path: file.webkitRelativePath || file.name, content: file }));
}

/** Such files and folders inside a folder are passed over, as on the command line. */
function isHidden({ name }: { name: string }): boolean {
  return name.startsWith(".");
}

async function filesOfEntry(entry: FileSystemEntry): Promise<Arrival[]> {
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
    for (const inner of some) if (!isHidden(inner)) found.push(await filesOfEntry(inner));
  }
}

type Handle =
  FileSystemFileHandle | { kind: "directory"; name: string; values: () => AsyncIterable<Handle> };

async function filesOfHandle(handle: Handle, path = handle.name): Promise<Arrival[]> {
  if (handle.kind === "file") return [{ path, content: await handle.getFile() }];
  const found: Arrival[][] = [];
  for await (const inner of handle.values()) {
    if (!isHidden(inner)) found.push(await filesOfHandle(inner, `${path}/${inner.name}`));
  }
  return found.flat();
}

type Item = DataTransferItem & { getAsFileSystemHandle?: () => Promise<Handle | null> };

/** Chromium reads no entry for a page on a disk, and only Chromium has handles. */
async function filesOfItem(item: Item): Promise<Arrival[]> {
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  if (!entry?.isDirectory) return arrivalsOf(file ? [file] : []);
  try {
    const handle = await item.getAsFileSystemHandle?.();
    return await (handle ? filesOfHandle(handle) : filesOfEntry(entry));
  } catch {
    throw unreadable(entry.name);
  }
}

async function droppedFiles({ items }: DataTransfer): Promise<Arrival[]> {
  return (await Promise.all([...items].map(filesOfItem))).flat();
}

function isInField(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest("input, textarea, .cm-editor") !== null;
}

export function watchArrivals(): void {
  const onFiles = (
    type: "dragenter" | "dragover" | "drop",
    act: (data: DataTransfer) => void,
  ): void => {
    const listener = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation(); // or an editor would insert the file's text as well
      act(event.dataTransfer);
    };
    addEventListener(type, listener, { capture: true });
  };
  // The browser opens the file itself unless the last event before the drop was taken.
  onFiles("dragenter", noteDrag);
  onFiles("dragover", noteDrag);
  onFiles("drop", (data) => takeDrop(droppedFiles(data)));

  addEventListener("paste", ({ clipboardData: data, target }) => {
    if (!data || isInField(target)) return;
    if (data.files.length > 0) void takeFiles(arrivalsOf(data.files));
    else if (data.getData("text").trim()) void takeText(data.getData("text"));
  });
}
