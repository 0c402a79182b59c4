import { z } from 'zod';
import { text } from '@/lib/errors/validate';

export const MAX_LABEL_LENGTH = 64;

const columnList = (what: string): z.ZodOptional<z.ZodString> =>
  text(4000).optional().describe(`${what}: column names or 1-based positions, with commas between them.`);

/** How a file is read. Whatever is left out is found from the header and the values. */
export const columnsSchema = z.strictObject({
  date: columnList('The date, in one column or three'),
  numbers: columnList('The main numbers'),
  bonus: columnList('The bonus numbers, or `none`'),
  label: columnList('What tells apart the draws of one day, or `none`'),
  label_value: text(MAX_LABEL_LENGTH).optional().describe('One label for all rows.'),
  date_order: z.enum(['dmy', 'mdy', 'ymd']).optional(),
});

export type Columns = z.output<typeof columnsSchema>;

export const importCounts = z.object({
  added: z.int(),
  updated: z.int(),
  unchanged: z.int(),
  skipped: z.int().describe('Rows with no numbers.'),
});
