const WHOLE = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const TENTHS = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

/** 12,345 */
export function formatNumber(value: number): string {
  return WHOLE.format(value);
}

/** 12.3K */
export function formatCompact(value: number): string {
  return COMPACT.format(value);
}

/** `share` is from 0 to 1. Only none reads 0%, and only all reads 100%. */
export function formatPercent(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${TENTHS.format(share < 1 ? Math.min(share * 100, 99.9) : share * 100)}%`;
}

/** A latency, or a dash when there is none. */
export function formatMs(ms: number | null | undefined): string {
  if (ms == null) return '–';
  if (ms >= 10_000) return `${TENTHS.format(ms / 1000)} s`;
  return `${(ms < 10 ? TENTHS : WHOLE).format(ms)} ms`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${TENTHS.format(bytes / 1024)} KiB` : `${TENTHS.format(bytes / 1024 ** 2)} MiB`;
}

/** 1 request, 1,200 requests */
export function formatCount(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}
