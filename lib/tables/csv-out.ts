import { pipeline, Readable } from 'node:stream';
import { stringify } from 'csv-stringify';

type Rows<Row> = Iterable<Row> | AsyncIterable<Row>;

/**
 * The named fields of `rows` as CSV, read only as fast as it is taken. Text that a spreadsheet would run as a formula
 * gets an apostrophe before it, and objects become JSON. If `rows` fails, so does the stream.
 */
export function csvStream<Row extends object>(columns: readonly (keyof Row & string)[], rows: Rows<Row>): Readable {
  const writer = stringify({
    header: true,
    columns,
    escape_formulas: true,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
    cast: { boolean: String, date: (date) => date.toISOString() },
  });
  return pipeline(Readable.from(rows), writer, () => undefined);
}

/** `csvStream` as a download. */
export function csvResponse<Row extends object>(
  filename: string,
  columns: readonly (keyof Row & string)[],
  rows: Rows<Row>,
): Response {
  const body = Readable.toWeb(csvStream(columns, rows), { strategy: { highWaterMark: 1 } });
  return new Response(body as ReadableStream<Uint8Array>, {
    headers: {
      'content-type': 'text/csv; charset=utf-8',
      'content-disposition': `attachment; filename="${filename.replace(/[^\w.-]/g, '_')}"`,
      'cache-control': 'private, no-store',
      'x-content-type-options': 'nosniff',
    },
  });
}
