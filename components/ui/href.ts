export type SearchParams = Record<string, string | string[] | undefined>;

/** `path` with a query. Parameters that are empty, null or undefined are left out. */
export function hrefWith(path: string, params: Record<string, string | string[] | number | null | undefined>): string {
  const pairs = Object.entries(params).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null || value === '' ? [] : [[name, String(value)]])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}
