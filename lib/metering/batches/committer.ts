import type { Store } from '@/lib/platform/database/store';
import { now } from '@/lib/platform/time/clock';
import { Batch } from './batch';
import { Additions, Claim } from './claim';
import { Filing } from './filing';
import { EVERY_WORKSPACE, KnownCallers } from './known-callers';
import { KnownCounters } from './known-counters';
import { lapsed, type Queued } from './queue';
import { type Commit, type CommitResult, Writer } from './writer';

/** After meeting another instance on a counter, claim or lock first for this long rather than lose one more round. */
const CONTENTION_MS = 250;

/** After this many claims have come to nothing, a batch locks its rows, which cannot fail. */
const MAX_CLAIMS = 2;

/** A batch that has been out of date this many times in a row is no longer checked for that. */
const MAX_STALE = 3;

interface Decided {
  steps: Queued[];
  batch: Batch;
  commit: Commit;
}

type Send = (batch?: Batch, claim?: Claim) => Commit;

/** Decides a batch on remembered state and commits it in one statement, which checks that the state still holds. */
export class Committer {
  readonly callers = new KnownCallers();
  readonly filing: Filing;
  private readonly counters = new KnownCounters();
  private writer: Writer | null = null;
  /** The batch that has been sent and not answered. */
  private sent: Decided | null = null;
  /** The batch after it, decided as if that one had committed, and thrown away with it if it does not. */
  private ahead: Decided | null = null;
  private contendedUntil = 0;

  constructor(private readonly store: Pick<Store, 'kind' | 'pool' | 'meterPool'>) {
    this.filing = new Filing(store);
  }

  /** Whether another instance has lately been at the same counters, so that each commit claims or locks them first. */
  get isContended(): boolean {
    return performance.now() < this.contendedUntil;
  }

  /** Whether `decideAhead` would be of use now. */
  get isWaiting(): boolean {
    return this.sent !== null && !this.isContended;
  }

  /**
   * Uses the wait for one commit to decide the steps of the next, which must be the next to be passed to `commit`. If
   * this throws, `commit` decides them again.
   */
  decideAhead(steps: Queued[]): void {
    if (this.unknownHashes(steps, false).length === 0) this.ahead = this.decide(steps, true);
  }

  /** When it returns, the work of each step that `ran` is durable. When it throws, call `recover`. */
  async commit(steps: Queued[]): Promise<void> {
    const writer = this.writer ?? (await this.openWriter());
    let ready = this.ahead?.steps === steps ? this.ahead : null;
    if (ready) this.ahead = null;
    let reads = !ready && this.isContended;
    for (let [stale, claims] = [0, 0]; ; reads = true, ready = null) {
      const hashes = ready ? [] : this.unknownHashes(steps, stale > 0);
      if (hashes.length > 0) await this.load(writer, hashes, steps, reads);

      // What was learnt after every request of the batch had arrived is fresh enough, so changes cannot starve it.
      const send: Send = (batch, claim) =>
        (this.sent = ready ?? this.decide(steps, stale < MAX_STALE, batch, claim)).commit;
      let result: CommitResult;
      if (!reads) result = await writer.commit(send());
      else if (this.isContended && writer.isFar && claims < MAX_CLAIMS) {
        claims++;
        result = await this.commitClaimed(writer, steps, send);
      } else result = await this.commitLocked(writer, steps, send);
      this.callers.advance(result.configVersion, result.changedRefs);
      if (result.outcome === 'committed') {
        this.sent = null;
        return;
      }
      this.discard();
      if (result.outcome === 'conflict') this.noteContention();
      for (const one of steps) one.gone ||= one.step.changes !== null && result.gone.has(one.step.changes);
      if (result.outcome === 'stale') stale++;
    }
  }

  /** Finds out whether the batch that failed was committed after all. Throws while the database cannot say. */
  async recover(): Promise<boolean> {
    const committed = this.writer !== null && (await this.writer.close()) && this.sent !== null;
    this.writer = null;
    this.discard();
    return committed;
  }

  private async openWriter(): Promise<Writer> {
    const writer = new Writer(this.store);
    await writer.open();
    return (this.writer = writer);
  }

  private unknownHashes(steps: Queued[], strangersToo: boolean): string[] {
    const hashes = new Set<string>();
    for (const { step } of steps) {
      const caller = this.callers.get(step.keyHash);
      if (step.keyHash !== null && (caller === undefined || (strangersToo && !caller))) hashes.add(step.keyHash);
    }
    return [...hashes];
  }

  private rowsOf(steps: Queued[]): string[] {
    const time = now();
    return [...new Set(steps.flatMap(({ step }) => step.rows(this.callers.get(step.keyHash) ?? null, time)))];
  }

  /** A new caller's counters are read with it, or its first batch would be sure to conflict. */
  private async load(writer: Writer, hashes: string[], steps: Queued[], willRead: boolean): Promise<void> {
    await this.callers.load(this.store.meterPool, hashes);
    const unseen = willRead ? [] : this.rowsOf(steps).filter((id) => !this.counters.has(id));
    if (unseen.length > 0) this.counters.refresh(await writer.read(unseen));
  }

  /** The claim is what the steps add in a trial on the remembered counters, at the same moment as when it counts. */
  private async commitClaimed(writer: Writer, steps: Queued[], send: Send): Promise<CommitResult> {
    const expected = new Additions();
    const trial = new Batch(this.counters, now(), expected);
    this.run(steps, trial);
    const claim = new Claim(expected);
    const ids = [...claim.byRow.keys()];
    const [older, seen] = [this.counters.olderOf(ids), this.counters.versionsOf(ids)];
    trial.discard();
    if (ids.length > 0 && this.counters.foresee(await writer.claim(claim, older), older, seen)) this.noteContention();
    return writer.commit(send(new Batch(this.counters, trial.decidedAt, new Additions()), claim));
  }

  private commitLocked(writer: Writer, steps: Queued[], send: Send): Promise<CommitResult> {
    const older = this.counters.olderOf(this.rowsOf(steps));
    return writer.commitLocked(older, (stored) => {
      if (this.counters.refresh(stored, older)) this.noteContention();
      return send();
    });
  }

  private noteContention(): void {
    this.contendedUntil = performance.now() + CONTENTION_MS;
  }

  /** Gives the configuration that the steps assumed. */
  private run(steps: Queued[], batch: Batch): Pick<Commit, 'workspaceRefs' | 'strangers'> {
    const workspaceRefs = [EVERY_WORKSPACE];
    const strangers: string[] = [];
    try {
      for (const one of steps) {
        const { keyHash, changes } = one.step;
        one.ran = !lapsed(one) && !one.gone && (changes === null || !batch.hasClosed(changes));
        if (!one.ran) continue;
        const caller = this.callers.get(keyHash) ?? null;
        one.step.run(batch, caller, batch.decidedAt);
        if (caller) workspaceRefs.push(caller.workspace.ref);
        else if (keyHash !== null) strangers.push(keyHash);
      }
    } catch (error) {
      batch.discard();
      throw error;
    }
    return { workspaceRefs, strangers };
  }

  private decide(
    steps: Queued[],
    checkConfig: boolean,
    batch = new Batch(this.counters, now()),
    claim?: Claim,
  ): Decided {
    const { workspaceRefs, strangers } = this.run(steps, batch);
    const sealed = batch.seal(claim);
    const commit = {
      batch: sealed,
      claimed: claim !== undefined,
      mayWait: this.filing.defers(sealed),
      configVersion: this.callers.version,
      workspaceRefs: checkConfig ? workspaceRefs : [],
      strangers: checkConfig ? strangers : [],
    };
    return { steps, batch, commit };
  }

  private discard(): void {
    this.ahead?.batch.discard();
    this.sent?.batch.discard();
    this.sent = this.ahead = null;
  }
}
