import { on } from 'node:events';
import { Problem } from '@/lib/errors/problem';
import { packageFile } from '@/lib/process/package-root';
import { rejected } from '@/lib/tables/table';
import type { ImportPlan, ImportRequest } from './plan-import';
import type { Progress } from './terms';
import type { FromWorker } from './worker';

const MAX_HEAP_MB = 3072;

// Next's bundlers would try to bundle the script of a Worker that they see imported.
const { Worker } = process.getBuiltinModule('node:worker_threads');

export interface ImportWatcher {
  onProgress?(progress: Progress): void;
  /** Until the import is published, aborting it leaves everything as it was. */
  signal?: AbortSignal;
}

/** `planImport` on a thread of its own, so that no file, however large or odd, holds up the meter. */
export async function planInWorker(request: ImportRequest, { onProgress, signal }: ImportWatcher): Promise<ImportPlan> {
  const worker = new Worker(packageFile('dist/import-worker.mjs'), {
    workerData: request,
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  try {
    for await (const [message] of on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<[FromWorker]>) {
      if ('plan' in message) return message.plan;
      if ('problem' in message)
        throw new Problem(message.problem.code, message.problem.message, message.problem.fields);
      onProgress?.(message.progress);
    }
    throw new Error('The import’s thread ended without an answer.');
  } catch (error) {
    const outOfMemory = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
    throw outOfMemory ? rejected('The file needs more memory than an import may take. Split it.') : error;
  } finally {
    await worker.terminate();
  }
}
