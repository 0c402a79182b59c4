import type { PlanName, STACKS } from './stacks';

export interface Work {
  name: string;
  stack: keyof typeof STACKS;
  path: string;
  keys: 1 | 1000;
  plan: PlanName | 'unknown keys';
  connections: number;
  instances: 1 | 2;
  /** What every answer must be. */
  statuses: number[];
  /** The works that this one is set against, by name. */
  against: string[];
}

const work = (name: string, stack: Work['stack'], more: Partial<Work> = {}): Omit<Work, 'keys'> => ({
  name,
  stack,
  path: '/v1/results/latest',
  plan: 'roomy',
  connections: 64,
  instances: 1,
  statuses: [200],
  against: [],
  ...more,
});

const OWN = { path: '/v1/own/thing' };

const WITH_EITHER = [
  work('durable', 'durable'),
  work('PostgreSQL', 'postgres', { against: ['durable', 'lossy'] }),
  work('lossy', 'lossy'),
  work('embedded', 'embedded', { against: ['durable'] }),
  work('durable, upstream', 'durable', OWN),
  work('upstream', 'postgres', { ...OWN, against: ['durable, upstream'] }),
  work('sliding window', 'postgres', { plan: 'sliding', against: ['PostgreSQL'] }),
  work('429', 'postgres', { plan: 'spent', statuses: [429], against: ['PostgreSQL'] }),
  work('unknown key', 'postgres', { plan: 'unknown keys', statuses: [401, 429], against: ['PostgreSQL'] }),
];

const WITH_ONE = [
  work('two instances', 'postgres', { instances: 2, against: ['PostgreSQL'] }),
  work('durable, one connection', 'durable', { connections: 1 }),
  work('one connection', 'postgres', { connections: 1, against: ['durable, one connection'] }),
];

export const WORKS: Work[] = [
  ...[...WITH_EITHER, ...WITH_ONE].map((one) => ({ ...one, keys: 1 as const })),
  ...WITH_EITHER.map((one) => ({ ...one, keys: 1000 as const })),
];
