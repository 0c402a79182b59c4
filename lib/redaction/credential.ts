import { decode } from './decode';
import type { Span } from './spans';

/** A shorter credential counts only as a whole word, or a caller who sends the key `e` would blank its own record. */
const SHORT = 6;
/** Searching for no more than this keeps the search linear. */
const SOUGHT = 64;

const isWordCharacter = (character: string): boolean => /[a-z\d]/i.test(character);
const spacesAsPlus = (text: string): string => (text.includes(' ') ? text.replaceAll(' ', '+') : text);

/** Where a text repeats what the caller presented as a key. */
export function findCredential(text: string, credential: string | null): Span[] {
  if (!credential || text.length < Math.min(credential.length, SOUGHT)) return [];
  const haystack = spacesAsPlus(text);
  const needle = spacesAsPlus(credential.slice(0, SOUGHT));
  const spans: Span[] = [];
  for (let at = haystack.indexOf(needle); at >= 0; at = haystack.indexOf(needle, at + credential.length)) {
    const end = Math.min(at + credential.length, text.length);
    const inWord = isWordCharacter(text.charAt(at - 1)) || isWordCharacter(text.charAt(end));
    if (credential.length >= SHORT || !inWord) spans.push([at, end]);
  }
  return spans;
}

/** The same in decoded text, where any escapes that the credential itself holds were undone too. */
export function findDecodedCredential(text: string, credential: string | null): Span[] {
  return credential ? findCredential(text, decode(credential.slice(0, 4 * SOUGHT)).text) : [];
}
