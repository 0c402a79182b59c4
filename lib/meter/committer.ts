import type { Store } from '@/lib/store/store';
import { now } from '@/lib/time/clock';
import type { Caller } from './caller';
import type { Line } from './entry';
import { EVERY_WORKSPACE, KnownCallers } from './known-callers';
import { type Draft, KnownCounters } from './known-counters';
import { lapsed, type Ticket } from './queue';
import { type Batch, type CommitResult, Writer } from './writer';

/** After meeting another instance on a counter, lock first for this long rather than lose one more round. */
const CONTENTION_MS = 250;

/** Decides a batch on remembered state and commits it in one statement, which checks that the state still holds. */
export class Committer {
  readonly callers = new KnownCallers();
  private readonly counters = new KnownCounters();
  private writer: Writer | null = null;
  /** Set while a batch has been sent and not answered. */
  private draft: Draft | null = null;
  private lockUntil = 0;

  constructor(private readonly store: Pick<Store, 'kind' | 'ledgerPool'>) {}

  /** When it returns, the `posting` of each ticket that has one is durable. When it throws, call `recover`. */
  async commit(tickets: Ticket[]): Promise<void> {
    const writer = this.writer ?? (await this.openWriter());
    let lock = performance.now() < this.lockUntil;
    for (let reload = false; ; lock = true) {
      const hashes = tickets.flatMap(({ entry: { hash } }) =>
        hash !== null && (reload || !this.callers.remembers(hash)) ? hash : [],
      );
      if (hashes.length > 0) await this.callers.load(this.store.ledgerPool, [...new Set(hashes)]);

      // What was read after every request of the batch had arrived is fresh enough, and needs no check.
      const decideAll = (): Batch => this.decideAll(tickets, !reload);
      const { outcome, configVersion, changedRefs } = await (lock
        ? this.commitLocked(writer, tickets, decideAll)
        : writer.commit(decideAll()));
      this.callers.advance(configVersion, changedRefs);
      this.endDraft(outcome === 'committed');
      if (outcome === 'committed') return;
      if (outcome === 'conflict') this.lockUntil = performance.now() + CONTENTION_MS;
      reload = outcome === 'stale';
    }
  }

  /** Finds out whether the batch that failed was committed after all. Throws while the store cannot say. */
  async recover(): Promise<boolean> {
    const committed = this.writer !== null && (await this.writer.close()) && this.draft !== null;
    this.writer = null;
    this.endDraft(false);
    return committed;
  }

  private async openWriter(): Promise<Writer> {
    const writer = new Writer(this.store);
    await writer.open();
    return (this.writer = writer);
  }

  private commitLocked(writer: Writer, tickets: Ticket[], decideAll: () => Batch): Promise<CommitResult> {
    const time = now();
    const rows = new Set(tickets.flatMap(({ entry }) => entry.rows(this.callers.get(entry.hash), time)));
    return writer.commitLocked([...rows], (stored) => {
      if (this.counters.refresh(stored)) this.lockUntil = performance.now() + CONTENTION_MS;
      return decideAll();
    });
  }

  private decideAll(tickets: Ticket[], checkConfig: boolean): Batch {
    const draft = this.counters.draft();
    const decidedAt = now();
    const lines: Line[] = [];
    const workspaceRefs = new Set([EVERY_WORKSPACE]);
    const strangers = new Set<string>();
    try {
      for (const ticket of tickets) {
        const { hash } = ticket.entry;
        const caller: Caller | null = this.callers.get(hash);
        ticket.posting = lapsed(ticket) ? null : ticket.entry.post(draft, caller, decidedAt);
        if (ticket.posting?.line) lines.push(ticket.posting.line);
        if (caller) workspaceRefs.add(caller.workspace.ref);
        else if (hash !== null) strangers.add(hash);
      }
    } catch (error) {
      draft.discard();
      throw error;
    }
    this.draft = draft;
    const assumed = checkConfig
      ? { workspaceRefs: [...workspaceRefs], strangers: [...strangers] }
      : { workspaceRefs: [], strangers: [] };
    return { decidedAt, config: { version: this.callers.version, ...assumed }, counters: draft.changes(), lines };
  }

  private endDraft(keep: boolean): void {
    if (keep) this.draft?.keep();
    else this.draft?.discard();
    this.draft = null;
  }
}
