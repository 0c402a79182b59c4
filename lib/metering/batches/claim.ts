import type { Counter } from '@/lib/metering/limits/counter';
import { type CounterRow, newVersion } from '@/lib/metering/limits/counter-row';
import { add } from '@/lib/metering/limits/slots';

// Instances that took turns at a lock would each hold it for a round trip. Instead each claims a place in its rows'
// queues, says what it expects to add, and decides on top of the claims before it. A claim binds nobody: a batch that
// turns out otherwise gives its rows another version than it claimed, and so those that built on it are decided again.

type Addition = [name: string, window: Counter['window'], span: number, cost: number, requests: number, at: number];

/** What a batch adds to each counter row that it uses. */
export class Additions {
  private readonly byRow = new Map<string, Addition[]>();
  /** False once a row has changed in a way that these do not tell. */
  areComplete = true;

  use(row: string): Addition[] {
    let additions = this.byRow.get(row);
    if (!additions) this.byRow.set(row, (additions = []));
    return additions;
  }

  add({ row, name, window, span }: Counter, cost: number, requests: number, at: number): void {
    const additions = this.use(row);
    const last = additions.findLast((one) => one[0] === name);
    // A counter stops at 0, so only amounts of one sign add up.
    if (last?.[2] === span && last[5] === at && last[3] * cost >= 0 && last[4] * requests >= 0) {
      last[3] += cost;
      last[4] += requests;
    } else additions.push([name, window, span, cost, requests, at]);
  }

  /** By row, as JSON. */
  encode(): Map<string, string> {
    return new Map(Array.from(this.byRow, ([row, additions]) => [row, JSON.stringify(additions)]));
  }
}

/** What a batch expects to add, and the version that its rows get if it does just that. */
export class Claim {
  readonly version = newVersion();
  readonly byRow: ReadonlyMap<string, string>;

  constructor(expected: Additions) {
    this.byRow = expected.encode();
  }

  isKeptBy(actual: Additions): boolean {
    const byRow = actual.encode();
    return (
      actual.areComplete &&
      byRow.size === this.byRow.size &&
      [...byRow].every(([row, additions]) => this.byRow.get(row) === additions)
    );
  }

  /** For each of its rows, as the column `claims` holds it. */
  stored(writerId: string): string[] {
    return Array.from(this.byRow.values(), (additions) => `${writerId} ${this.version} ${additions}`);
  }
}

/** Makes a row what it will be once a stored claim has been kept. */
export function assumeKept(row: CounterRow, stored: string): void {
  row.version = Number(stored.split(' ', 2)[1]);
  for (const [name, window, span, cost, requests, at] of JSON.parse(stored.slice(stored.indexOf('['))) as Addition[])
    add(row.slots(name), { row: row.id, name, window, span }, cost, requests, at);
}
