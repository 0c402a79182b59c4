import fc from 'fast-check';
import { expect, it } from 'vitest';
import { decode } from './decode';

const hexOf = (character: string) => character.charCodeAt(0).toString(16).padStart(2, '0');

const SPELLINGS = [
  (character: string) => character,
  (character: string) => `%${hexOf(character)}`,
  (character: string) => `&#x${hexOf(character)};`,
  (character: string) => `&#${character.charCodeAt(0)};`,
];

it('undoes escapes of any kind, also where a part of one is escaped itself', () => {
  const layers = fc.array(fc.array(fc.constantFrom(...SPELLINGS), { minLength: 1 }), { maxLength: 3 });
  const letters = fc.array(fc.tuple(fc.constantFrom(...'az09 =é'), fc.boolean(), layers), { maxLength: 12 });
  fc.assert(
    fc.property(letters, (letters) => {
      const spelt = letters.map(([letter, inJson, layers]) =>
        layers.reduce(
          (text, layer) => [...text].map((one, at) => layer[at % layer.length]!(one)).join(''),
          inJson ? `\\u00${hexOf(letter)}` : letter,
        ),
      );
      const { text, sourceAt } = decode(spelt.join(''));
      expect(text).toBe(letters.map(([letter]) => letter).join(''));
      expect(spelt.map((_, at) => sourceAt(at + 1) - sourceAt(at))).toEqual(spelt.map((one) => one.length));
    }),
    { seed: 20_270_105, numRuns: 1000 },
  );
});
