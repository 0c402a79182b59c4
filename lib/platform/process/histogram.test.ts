import { Histogram as Reference, Registry } from 'prom-client';
import { expect, it } from 'vitest';
import { Histogram } from './histogram';

it('is written just as prom-client’s own', async () => {
  const [ours, theirs] = [Histogram, Reference].map((Kind) => {
    const registry = new Registry();
    const histogram = new Kind({ name: 'seconds', help: 'How long.', buckets: [0.5, 1, 8], registers: [registry] });
    for (const value of [0, 0.5, 0.75, 1, 1, 8, 9, 1e6]) histogram.observe(value);
    return registry.metrics();
  });
  expect(await ours).toBe(await theirs);
});
