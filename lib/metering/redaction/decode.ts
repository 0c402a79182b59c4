/** A text with every layer of escapes undone, which remembers where each character came from. */
export interface Decoded {
  text: string;
  /** Where the character at `index` starts in the source. Past the end, the source's length. */
  sourceAt(index: number): number;
}

const [PERCENT, AMPERSAND, BACKSLASH, SEMICOLON, LETTER_U] = [37, 38, 92, 59, 117];
const LONGEST_ESCAPE = 6;
const HEX_DIGITS = Array.from({ length: 128 }, (_, code) => parseInt(String.fromCharCode(code), 16));
const AFTER_BACKSLASH = new Map(
  Object.entries({ '\\': '\\', '"': '"', '/': '/', n: '\n', r: '\r', t: '\t' }).map(([from, to]) => [
    from.charCodeAt(0),
    to.charCodeAt(0),
  ]),
);
const ENTITY = /&(?:#(\d{2,3})|#x([\da-f]{2})|(quot)|amp);$/i;

export const hasEscapes = (text: string): boolean => /[%\\]|&(?:#|quot|amp)/i.test(text);

/**
 * Undoes percent, JSON and HTML escapes, however they are nested. Each escape is undone as soon as its last character
 * is read and then makes the stack shorter, so the work is linear. Percent-encoded bytes become one character each.
 */
export function decode(source: string): Decoded {
  if (!hasEscapes(source)) return { text: source, sourceAt: (index) => Math.min(index, source.length) };
  const [codes, starts] = [new Uint16Array(source.length), new Uint32Array(source.length)];
  let length = 0;
  // Far from where an escape began, none can end.
  let watchUntil = 0;
  for (let at = 0; at < source.length; at++) {
    const code = (codes[length] = source.charCodeAt(at));
    if (code === PERCENT || code === BACKSLASH || code === AMPERSAND) watchUntil = length + LONGEST_ESCAPE;
    starts[length++] = at;
    if (length > watchUntil) continue;
    for (let escape; (escape = lastEscape(codes, length));) {
      length -= escape.length - 1;
      codes[length - 1] = escape.code;
    }
  }
  return {
    text: Buffer.from(codes.buffer, 0, 2 * length).toString('utf16le'),
    sourceAt: (index) => (index >= 0 && index < length ? (starts[index] as number) : source.length),
  };
}

/** The escape that ends just before `end`. */
function lastEscape(codes: Uint16Array, end: number): { length: number; code: number } | null {
  const last = codes[end - 1] as number;
  if (end >= 3 && codes[end - 3] === PERCENT) {
    const code = hex(codes, end - 2, end);
    if (code >= 0) return { length: 3, code };
  }
  if (end >= 2 && codes[end - 2] === BACKSLASH) {
    const code = AFTER_BACKSLASH.get(last);
    if (code !== undefined) return { length: 2, code };
  }
  if (end >= 6 && codes[end - 5] === LETTER_U && codes[end - 6] === BACKSLASH) {
    const code = hex(codes, end - 4, end);
    if (code >= 0) return { length: 6, code };
  }
  if (last !== SEMICOLON) return null;
  const entity = ENTITY.exec(String.fromCharCode(...codes.subarray(Math.max(0, end - LONGEST_ESCAPE), end)));
  if (!entity) return null;
  const [whole, decimal, hexadecimal, quote] = entity;
  const code = decimal ? Number(decimal) : hexadecimal ? parseInt(hexadecimal, 16) : (quote ? '"' : '&').charCodeAt(0);
  return { length: whole.length, code };
}

/** NaN unless all are hexadecimal digits. */
function hex(codes: Uint16Array, from: number, to: number): number {
  let value = 0;
  for (let at = from; at < to; at++) value = 16 * value + (HEX_DIGITS[codes[at] as number] ?? NaN);
  return value;
}
