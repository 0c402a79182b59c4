import type { ReactNode } from 'react';
import { actorWith, orNotFound } from '@/app/session';
import { DrawTable } from '@/components/feed/draw-table';
import { Freshness } from '@/components/feed/freshness';
import { GameFields } from '@/components/feed/game-fields';
import { ImportForm } from '@/components/feed/import-form';
import { RememberedColumns } from '@/components/feed/remembered-columns';
import { ActionButton } from '@/components/ui/action-form';
import { Card, Section } from '@/components/ui/card';
import { ConfirmDialog, FormDialog } from '@/components/ui/form-dialog';
import { formatCount, formatNumber } from '@/components/ui/format';
import { PageHeader } from '@/components/ui/page-header';
import { Time } from '@/components/ui/time';
import { liveFeed } from '@/lib/feed/feed';
import { getGame } from '@/lib/feed/games';
import { countryName, newestDraws } from '@/lib/feed/results';
import { forgetGameColumns, removeGame, saveGame, undoLastImport } from '../actions';

export const metadata = { title: 'Game' };

const SHOWN_DRAWS = 10;

export default async function GamePage({ params }: { params: Promise<{ game: string }> }): Promise<ReactNode> {
  const game = await orNotFound(getGame(await actorWith('instance:manage'), (await params).game));
  const { slug, last_import: last } = game;
  const served = liveFeed().games.get(slug);
  const bonus = game.bonus > 0 ? ` and up to ${game.bonus} bonus` : '';
  return (
    <>
      <PageHeader
        back={{ href: '/admin/feed', label: 'Feed' }}
        title={game.name}
        badges={<Freshness stale={game.stale} hasDraws={game.draws > 0} />}
        description={`${slug} · ${countryName(game.country)} · ${formatCount(game.numbers, 'number')}${bonus}`}
        actions={
          <>
            <FormDialog
              trigger="Edit"
              title="Edit the game"
              description="Its draws stay as they are."
              action={saveGame.bind(null, slug)}
              submit="Save"
            >
              <GameFields game={game} />
            </FormDialog>
            <ConfirmDialog
              trigger="Delete"
              triggerStyle={{ variant: 'danger' }}
              title={`Delete ${game.name}?`}
              description={`The game and its ${formatCount(game.draws, 'draw')} leave the API at once, for good.`}
              action={removeGame.bind(null, slug)}
              submit="Delete game"
            />
          </>
        }
      />
      <Section
        title="Import draws"
        description="New draws are added and changed ones corrected, all together or not at all."
      >
        <ImportForm path={`/admin/feed/${slug}/import`} />
      </Section>
      {Object.keys(game.columns).length > 0 && (
        <Section
          title="Remembered columns"
          description="Used for every file whose import names none."
          actions={<ActionButton action={forgetGameColumns.bind(null, slug)}>Forget</ActionButton>}
        >
          <Card>
            <RememberedColumns columns={game.columns} />
          </Card>
        </Section>
      )}
      {served && game.draws > 0 && (
        <Section
          title="Newest draws"
          description={
            <>
              {formatCount(game.draws, 'draw')} in all.{' '}
              {last && (
                <>
                  The import of <Time at={last.at} /> added {formatNumber(last.added)} and corrected{' '}
                  {formatNumber(last.updated)}.
                </>
              )}
            </>
          }
          actions={
            last && (
              <ConfirmDialog
                trigger="Undo last import"
                triggerStyle={{ variant: 'secondary' }}
                title="Undo the last import?"
                description="The game’s draws go back to what they were before it, in a new snapshot."
                action={undoLastImport.bind(null, slug)}
                submit="Undo import"
              />
            )
          }
        >
          <DrawTable label="Newest draws" draws={newestDraws(served, SHOWN_DRAWS)} />
        </Section>
      )}
    </>
  );
}
