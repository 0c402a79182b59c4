// The upload form reads this file too, so it imports nothing.

export const MAX_DRAWS_FILE_BYTES = 50 * 1024 * 1024;
export const DRAWS_FILE_TOO_LARGE = 'A file of draws may be at most 50 MB. Split it.';

/** What a column can hold. */
export const PARTS = ['date', 'numbers', 'bonus', 'label'] as const;
export type Part = (typeof PARTS)[number];

export interface Progress {
  step: 'reading' | 'checking' | 'storing';
  percent: number;
}
