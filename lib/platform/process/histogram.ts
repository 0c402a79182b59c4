import type { Metric, Registry } from 'prom-client';

interface Options {
  name: string;
  help: string;
  registers: Registry[];
  buckets: readonly number[];
}

interface Value {
  metricName: string;
  labels: { le?: number | string };
  value: number;
}

/** A Prometheus histogram with no labels. prom-client's own takes a hundredth of a forwarded request's time. */
export class Histogram {
  readonly name: string;
  private readonly counts: number[];
  private sum = 0;

  constructor(private readonly options: Options) {
    this.name = options.name;
    this.counts = [...options.buckets, Infinity].map(() => 0);
    for (const registry of options.registers) registry.registerMetric(this as unknown as Metric);
  }

  observe(value: number): void {
    let at = 0;
    while (value > (this.options.buckets[at] ?? Infinity)) at++;
    (this.counts[at] as number)++;
    this.sum += value;
  }

  /** What a registry asks of a metric. */
  get(): { name: string; help: string; type: 'histogram'; values: Value[] } {
    const { name, help, buckets } = this.options;
    let count = 0;
    const values: Value[] = this.counts.map((inBucket, at) => ({
      metricName: `${name}_bucket`,
      labels: { le: buckets[at] ?? '+Inf' },
      value: (count += inBucket),
    }));
    values.push({ metricName: `${name}_sum`, labels: {}, value: this.sum });
    values.push({ metricName: `${name}_count`, labels: {}, value: count });
    return { name, help, type: 'histogram', values };
  }
}
