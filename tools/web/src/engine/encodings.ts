// Text in other encodings than UTF-8, which the command line leaves to iconv and uchardet.
import { detect } from "chardet";

export interface Decoded {
  text: string;
  /** The bytes that fit the encoding, which are all that `text` holds. */
  length: number;
}

const UTF_32 = /^utf-?32([lb])e$/i;

/** iconv's names for what browsers call otherwise. */
function label(encoding: string): string {
  return encoding.replace(/^cp932$/i, "shift_jis").replace(/^(cp949|uhc)$/i, "euc-kr");
}

export function knowsEncoding(encoding: string): boolean {
  try {
    return UTF_32.test(encoding) || Boolean(new TextDecoder(label(encoding)));
  } catch {
    return false;
  }
}

export function detectEncoding(bytes: Uint8Array): string {
  return detect(bytes) ?? "";
}

function decodeUtf32(bytes: Uint8Array, isLittleEndian: boolean): Decoded {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const decoded = { text: "", length: 0 };
  for (; decoded.length + 4 <= bytes.length; decoded.length += 4) {
    const code = view.getUint32(decoded.length, isLittleEndian);
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) break;
    decoded.text += String.fromCodePoint(code);
  }
  return decoded;
}

export function decode(encoding: string, bytes: Uint8Array): Decoded {
  const order = UTF_32.exec(encoding)?.[1];
  if (order) return decodeUtf32(bytes, order.toLowerCase() === "l");

  /** With `stream`, the last character may be unfinished. */
  const start = (length: number, stream: boolean): string | undefined => {
    const decoder = new TextDecoder(label(encoding), { fatal: true, ignoreBOM: true });
    try {
      return decoder.decode(bytes.subarray(0, length), { stream });
    } catch {
      return undefined;
    }
  };
  const whole = start(bytes.length, false);
  if (whole !== undefined) return { text: whole, length: bytes.length };

  // A decoder does not say where it failed, so the longest start that it takes is searched for.
  let length = 0;
  for (let bad = bytes.length; bad - length > 1;) {
    const middle = Math.floor((length + bad) / 2);
    if (start(middle, true) === undefined) bad = middle;
    else length = middle;
  }
  for (; ; length--) {
    const text = start(length, false);
    if (text !== undefined) return { text, length };
  }
}
