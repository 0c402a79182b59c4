/** Most waits end within this time, and never get a timer of their own. */
const SOON_MS = 25;

let young: Deadline[] = [];

/** A timeout that is nearly always cancelled. Setting and clearing a timer for each request would cost more. */
export class Deadline {
  private endsAt: number;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly ms: number,
    private passed: (() => void) | null,
  ) {
    this.endsAt = performance.now() + ms;
    if (ms <= SOON_MS) this.wait();
    else if (young.push(this) === 1) setTimeout(Deadline.waitForYoung, SOON_MS);
  }

  /** Starts the wait anew. */
  refresh(): void {
    this.endsAt = performance.now() + this.ms;
  }

  cancel(): void {
    this.passed = null;
    clearTimeout(this.timer);
  }

  private wait(): void {
    if (!this.passed) return;
    const left = this.endsAt - performance.now();
    if (left > 0) this.timer = setTimeout(() => this.wait(), Math.ceil(left));
    else this.passed();
  }

  private static waitForYoung(): void {
    const all = young;
    young = [];
    for (const deadline of all) deadline.wait();
  }
}
