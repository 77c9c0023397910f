// The names of files, and of what is stored.

export function baseName(path: string): string {
  return path.replace(/^.*[/\\]/, "");
}

export function stemOf(path: string): string {
  return baseName(path).replace(/(?<=.)\.\w+$/, "");
}

/** Not a UUID, which browsers deny to a page from plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
