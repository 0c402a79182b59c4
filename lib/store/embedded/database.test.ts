import fs from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { scratchFolder } from '@/test/support/stores';
import { openDatabase } from './database';

it('starts afresh after a kill during creation, and syncs the disk once for each commit', async () => {
  const folder = join(scratchFolder(), 'store');
  fs.mkdirSync(`${folder}.new`);
  fs.writeFileSync(join(`${folder}.new`, 'PG_VERSION'), '');
  const database = await openDatabase(folder);
  await database.exec('CREATE TABLE t (n int)');

  const fsync = vi.spyOn(fs, 'fsyncSync');
  await database.exec('SELECT 1');
  expect(fsync).not.toHaveBeenCalled();
  for (let n = 0; n < 10; n++) await database.exec(`INSERT INTO t VALUES (${n})`);
  expect(fsync).toHaveBeenCalledTimes(10);
  await database.close();
});
