import { setFlagsFromString } from 'node:v8';

/** Fits V8's garbage collection to a server whose requests wait for a commit. */
export function tuneMemory(): void {
  // Such requests outlive a collection. V8 would conclude that they live long and make them in the old generation,
  // where dead ones keep their sockets' objects alive: a tenth of the throughput.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // On a machine with much memory, V8 lets the heap reach four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=50');
  // Little survives a young collection, so waking helper threads for it takes longer than they save.
  setFlagsFromString('--no-parallel-scavenge');
  setFlagsFromString('--no-minor-gc-task');
}
