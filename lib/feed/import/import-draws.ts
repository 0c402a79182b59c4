import { parse } from 'csv-parse/sync';
import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/access/audit';
import { authorize } from '@/lib/access/authorize';
import { db } from '@/lib/store/store';
import { dateOf, linesFrom, newestFirst, toDrawList } from '../draw-line';
import { writeEdition } from '../editions';
import { changeFeed, liveFeed, publishSnapshot } from '../feed';
import { gameRow } from '../games';
import { gameOf } from '../results';
import type { Snapshot } from '../schemas';

type Imported = Record<'added' | 'updated' | 'unchanged' | 'skipped', number> & { snapshot: Snapshot };

/** Imports CSV with the header `date,numbers,bonus`. */
export async function importDraws(actor: Actor, slug: string, bytes: Uint8Array, input: object): Promise<Imported> {
  authorize(actor, 'instance:manage');
  const game = await gameRow(slug);
  const known = new Map([...linesFrom(gameOf(liveFeed(), slug).draws, () => true)].map((line) => [dateOf(line), line]));
  const counts = { added: 0, updated: 0, unchanged: 0, skipped: 0 };
  for (const [date = '', numbers, bonus] of parse(Buffer.from(bytes), { from: 2, skip_empty_lines: true })) {
    const line = [date, '', numbers, bonus].join('\t');
    counts[!numbers ? 'skipped' : !known.has(date) ? 'added' : known.get(date) === line ? 'unchanged' : 'updated']++;
    if (numbers) known.set(date, line);
  }
  const editionId = await writeEdition(toDrawList([...known.values()].sort(newestFirst)), () => undefined);
  return changeFeed(async () => {
    await db().game.update({ where: { slug }, data: { editionId, previousEditionId: game.editionId } });
    await audit(actor, { action: 'draws.imported', summary: `imported draws of “${game.name}”`, detail: { ...input } });
    return { ...counts, snapshot: await publishSnapshot() };
  });
}
