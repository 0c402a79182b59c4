import { rejected } from '@/lib/tables/table';
import { bonusCandidates, numbersCandidates } from './ball-columns';
import { dateCandidates, inCalendarOrder } from './date-columns';
import { columnList, describeColumns, namedColumns } from './named-columns';
import type { Columns } from './options';
import { cellsOf, type Column, type Counts, type Sheet } from './sheet';
import { type Part, PARTS } from './terms';

/** A handful of candidates for each part is enough to show that a file reads in two ways. */
const MAX_CANDIDATES = 6;

/** Which columns hold which part of a draw. */
export type Reading = Record<Part, Column[]>;

export function toColumns(sheet: Sheet, reading: Reading): Columns {
  return Object.fromEntries(PARTS.map((part) => [part, columnList(sheet, reading[part])]));
}

function differences(sheet: Sheet, a: Reading, b: Reading): Part[] {
  return PARTS.filter((part) => sheet.rows.some((row) => `${cellsOf(row, a[part])}` !== `${cellsOf(row, b[part])}`));
}

function twoReadings(sheet: Sheet, a: Reading, b: Reading): Error {
  const [param = 'numbers'] = differences(sheet, a, b);
  const place = (reading: Reading): string => describeColumns(reading[param]) || 'no column';
  const option = (reading: Reading): string => `${param}=${columnList(sheet, reading[param])}`;
  return rejected(
    `The file reads two ways: with the ${param} in ${place(a)}, or in ${place(b)}. Say which: ${option(a)} or ${option(b)}.`,
    { param, readings: [toColumns(sheet, a), toColumns(sheet, b)] },
  );
}

/** The one reading that fits the options, the header and the values. Throws when there is none, or more than one. */
export function findReading(sheet: Sheet, game: Counts, options: Columns): Reading {
  const [date, numbers, bonus, label] = PARTS.map((part) => namedColumns(sheet, part, options[part]));
  const taken = [date, numbers, bonus, label].flatMap((columns) => columns ?? []);
  const twice = taken.find((column, at) => taken.indexOf(column) !== at);
  if (twice) throw rejected(`${describeColumns([twice])} is named twice. A column holds one part of a draw.`);
  const without = (...used: Column[][]): Column[] =>
    sheet.columns.filter((column) => ![taken, ...used].some((columns) => columns.includes(column)));
  const labelled = without().filter((column) => column.role === 'label' && column.family === 'label');
  const labels = label ?? (options.label_value === undefined ? labelled : []);

  const dates = date ? [inCalendarOrder(date)] : dateCandidates(sheet, without()).slice(0, MAX_CANDIDATES);
  if (dates.length === 0) throw rejected('No column holds dates. Name it with date.', { param: 'date' });
  const readings = dates.flatMap((date) =>
    (numbers ? [numbers] : numbersCandidates(sheet, without(date), game).slice(0, MAX_CANDIDATES)).flatMap((numbers) =>
      (bonus ? [bonus] : bonusCandidates(sheet, without(date, numbers), numbers, game)).map((bonus): Reading => ({
        date,
        numbers,
        bonus,
        label: labels,
      })),
    ),
  );
  const [first, ...others] = readings;
  if (!first)
    throw rejected(
      `No columns hold the ${game.numbers} numbers of a draw. Name them with numbers, or correct the game.`,
      {
        param: 'numbers',
      },
    );
  const second = others.find((other) => differences(sheet, first, other).length > 0);
  if (second) throw twoReadings(sheet, first, second);
  return first;
}
