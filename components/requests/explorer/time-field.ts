const EDGES = { from: { clock: 'T00:00', rest: ':00.000Z' }, to: { clock: 'T23:59', rest: ':59.999Z' } };

export type Edge = keyof typeof EDGES;

/** A `from` or `to` filter as a `datetime-local` field shows it, in UTC. */
export function toTimeField(edge: Edge, filter = ''): string {
  if (Number.isNaN(Date.parse(filter))) return '';
  return filter.includes('T') ? new Date(filter).toISOString().slice(0, 16) : filter + EDGES[edge].clock;
}

/** The reverse. Whole days become dates, which the totals can answer without reading the log. */
export function fromTimeField(edge: Edge, field: string): string {
  if (!field) return '';
  return field.endsWith(EDGES[edge].clock) ? field.slice(0, 10) : field + EDGES[edge].rest;
}
