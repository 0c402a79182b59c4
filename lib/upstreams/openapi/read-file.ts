import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { invalid } from '@/lib/errors/problem';
import { packageFile } from '@/lib/process/package-root';
import { shared } from '@/lib/process/shared';
import type { FromWorker, ReadFile, ToWorker } from './worker';

const MAX_SECONDS = 120;
const MAX_HEAP_MB = 1024;

const queue = shared('openapi-files', () => ({ turn: Promise.resolve<unknown>(undefined) }));

/** Reads an OpenAPI file in a thread of its own, so that the meter never waits. Files take turns, to bound memory. */
export function readOpenApiFile(upstream: string, text: string): Promise<ReadFile> {
  const reading = queue.turn.then(() => readInWorker({ upstream, text }));
  queue.turn = reading.catch(() => undefined);
  return reading;
}

async function readInWorker(workerData: ToWorker): Promise<ReadFile> {
  const worker = new Worker(packageFile('dist/openapi-worker.mjs'), {
    workerData,
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  try {
    const [answer] = (await once(worker, 'message', { signal: AbortSignal.timeout(MAX_SECONDS * 1000) })) as [
      FromWorker,
    ];
    if ('refusal' in answer) throw invalid('openapi', answer.refusal);
    return answer;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ABORT_ERR' && code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw invalid('openapi', `openapi: it cannot be read in ${MAX_SECONDS} s and ${MAX_HEAP_MB} MB of memory.`);
  } finally {
    void worker.terminate();
  }
}
