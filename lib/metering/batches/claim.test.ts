import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { hashSecret } from '@/lib/customers/keys/secret';
import { Opening } from '@/lib/metering/meter/opening';
import { Outcome } from '@/lib/metering/meter/outcome';
import { RejectionBudget } from '@/lib/metering/meter/rejection-budget';
import { store } from '@/lib/platform/database/store';
import { plainCall } from '@/test/support/calls';
import { agreeOn, fourWays, many, monthly, sliding } from '@/test/support/metering';
import { hasPostgres } from '@/test/support/postgres';
import { useServer } from '@/test/support/server';
import { Committer } from './committer';
import { Queue } from './queue';
import { Writer } from './writer';

describe.runIf(hasPostgres)('instances that claim the same counters', () => {
  const api = useServer('postgres');
  let customer: Awaited<ReturnType<typeof api.customer>>;
  let a: Committer, b: Committer;

  /** Asks `count` times for 1, and gives the month's use as each admitted call was told it. */
  async function call(committer: Committer, count: number) {
    const [told, queue]: [number[], Queue] = [[], new Queue()];
    const one = plainCall({ keyHash: hashSecret(customer.secret), answer: () => new Outcome(200, 1) });
    for (let index = 0; index < count; index++)
      queue.offer(
        new Opening(one, new RejectionBudget(), (reservation) => {
          const month = reservation!.decision.uses.find(({ limit }) => limit.window === 'utc_month')!;
          if (!reservation!.rejection) told.push(month.used);
        }),
        0,
      );
    const steps = queue.take();
    await committer.commit(steps);
    for (const { step } of steps) step.done('committed');
    return told;
  }

  /** Has `a` claim 2, and `b` claim 3 behind it. Then `a` commits, after `meanwhile`. */
  async function queueUp(meanwhile: (second: Promise<unknown>) => unknown = () => undefined) {
    const { commit } = Writer.prototype;
    const outcomes: string[] = [];
    let second: Promise<number[]> | undefined;
    let secondIsDecided: (() => void) | undefined;
    vi.spyOn(Writer.prototype, 'commit').mockImplementation(async function (this: Writer, ...args) {
      if (secondIsDecided) secondIsDecided();
      else {
        await new Promise<void>((resolve) => ([secondIsDecided, second] = [resolve, call(b, 3)]));
        await meanwhile(second!);
      }
      const result = await commit.apply(this, args);
      outcomes.push(result.outcome);
      return result;
    });
    return { first: await call(a, 2), second: await second!, outcomes };
  }

  beforeEach(async () => {
    vi.spyOn(Committer.prototype, 'isContended', 'get').mockReturnValue(true);
    vi.spyOn(Writer.prototype, 'isFar', 'get').mockReturnValue(true);
    customer = await api.customer({ limits: [monthly(6)] });
    [a, b] = [new Committer(store()), new Committer(store())];
    for (const one of [a, b, a]) await call(one, one === b ? 0 : 1);
  });
  afterEach(() => vi.restoreAllMocks());

  it('decide on top of the claims before theirs', async () => {
    const decided: number[] = [];
    const { claim } = Writer.prototype;
    vi.spyOn(Writer.prototype, 'claim').mockImplementation(async function (this: Writer, ...args) {
      const rows = await claim.apply(this, args);
      decided.push(Math.max(...rows.map(({ claims }) => claims.length)));
      return rows;
    });
    const { first, second } = await queueUp();
    expect(decided.slice(0, 2)).toEqual([0, 1]);
    expect([...first, ...second].sort()).toEqual([3, 4, 5, 6]);
    expect(await fourWays(api, customer)).toEqual(agreeOn(6));
  });

  it('pass a claim whose instance has frozen, which is then decided again', async () => {
    const { first, second, outcomes } = await queueUp((other) => other);
    expect([second, first]).toEqual([[3, 4, 5], [6]]);
    expect(outcomes).toEqual(['conflict', 'committed', 'conflict', 'committed']);
    expect(await fourWays(api, customer)).toEqual(agreeOn(6));
  });

  it.each([monthly(200), sliding(200, 60)])('give each slot of $window once, in batches of any size', async (limit) => {
    customer = await api.customer({ limits: limit.window === 'sliding' ? [limit, monthly(1000)] : [limit] });
    const told = await many(4, async (instance) => {
      const committer = new Committer(store());
      return many(20, (round) => call(committer, 1 + ((instance * 5 + round * 3) % 7)), 1);
    });
    expect(told.flat(2).sort((x, y) => x - y)).toEqual(Array.from({ length: 200 }, (_, index) => index + 1));
    expect(await fourWays(api, customer)).toEqual(agreeOn(200));
  });
});
