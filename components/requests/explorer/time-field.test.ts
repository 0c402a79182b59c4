import { expect, test } from 'vitest';
import { fromTimeField, toTimeField } from './time-field';

test.each([
  ['from', '2026-05-27', '2026-05-27T00:00'],
  ['to', '2026-05-27', '2026-05-27T23:59'],
  ['from', '2026-05-27T09:30:00.000Z', '2026-05-27T09:30'],
  ['to', '2026-05-27T09:30:59.999Z', '2026-05-27T09:30'],
  ['to', '', ''],
] as const)('%s=%s is shown as %s, and read back', (edge, filter, field) => {
  expect(toTimeField(edge, filter)).toBe(field);
  expect(fromTimeField(edge, field)).toBe(filter);
});

test('a time with an offset is shown in UTC', () => {
  expect(toTimeField('from', '2026-05-27T05:30:00+05:30')).toBe('2026-05-27T00:00');
});
