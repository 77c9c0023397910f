// Work as a link. It lies after the #, which a browser never sends to a server.
import { Refusal } from "../engine/engine";
import { contentOf, type Content } from "./work";

const MARK = "#work=";
const MOST_LINK_CHARACTERS = 100_000;
const MOST_UNPACKED_BYTES = 4 << 20;

/** The options of the other commands name the user's files, or values in them such as a player. */
const SHARED_COMMANDS = ["run", "explain", "solve"];

export function isLink(text: string): boolean {
  return /^\S*#work=\S*$/.test(text.trim());
}

export async function linkTo({ name, scenario, view, options }: Content): Promise<string> {
  const shared = Object.entries(options).filter(([command]) => SHARED_COMMANDS.includes(command));
  const content: Content = {
    name,
    scenario,
    view: SHARED_COMMANDS.includes(view) ? view : "run",
    options: Object.fromEntries(shared),
  };
  const whole = new Blob([JSON.stringify(content)]);
  const packed = whole.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > MOST_LINK_CHARACTERS || whole.size > MOST_UNPACKED_BYTES) {
    throw new Refusal([
      {
        message: "This scenario is too large for a link: the limit is 4 MB, or 75 kB once packed.",
        hint: "Download it, and send the file.",
      },
    ]);
  }
  const safe = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return location.href.replace(/#.*/, "") + MARK + safe;
}

async function unpacked(base64: string): Promise<string> {
  const packed = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, controller): void {
      size += piece.length;
      if (size > MOST_UNPACKED_BYTES) throw new RangeError();
      controller.enqueue(piece);
    },
  });
  const pieces = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(pieces.pipeThrough(limit)).text();
}

export async function contentOfLink(link: string): Promise<Content> {
  const safe = link.slice(link.indexOf(MARK) + MARK.length).trim();
  const content = await unpacked(safe.replaceAll("-", "+").replaceAll("_", "/"))
    .then((text) => contentOf(JSON.parse(text)))
    .catch(() => undefined);
  if (content) return content;
  throw new Refusal([
    {
      message: "This link is cut short or damaged, or holds more than the limit of 4 MB.",
      hint: "Ask for it again, or for the scenario as a file.",
    },
  ]);
}
