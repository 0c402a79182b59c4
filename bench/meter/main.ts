import { setTimeout as sleep } from 'node:timers/promises';
import { program } from 'commander';
import { stopAll } from '@/bench/processes';
import { median } from '@/bench/timing';
import { findProgram } from '@/test/support/programs';
import { secondInstance, STACKS, type Stored } from './stacks';
import { type Work, WORKS } from './works';
import { type Load, type Run, wrk } from './wrk';

const options = program
  .name('npm run bench --')
  .description('Times metered requests beside the stacks that a provider would build instead.')
  .option('--rounds <count>', 'runs of each work, interleaved; the median counts', Number, 3)
  .option('--seconds <count>', 'the length of one run', Number, 10)
  .option(
    '--only <pattern>',
    'the works whose "NAME/KEYS" matches, such as "^(durable|PostgreSQL)/1000"',
    (text) => new RegExp(text),
    /./,
  )
  .parse()
  .opts<{ rounds: number; seconds: number; only: RegExp }>();

async function loadOf({ stack: name, path, keys, plan, connections, instances }: Work): Promise<Load> {
  const stack = await STACKS[name]();
  const all =
    plan === 'unknown keys' ? Array.from({ length: keys }, (_, index) => `unknown-${index}`) : await stack.keys(plan);
  const origins = instances === 2 ? [stack.url, await secondInstance()] : [stack.url];
  return { urls: origins.map((origin) => origin + path), keys: all.slice(0, keys), connections };
}

/** Throws unless every timed answer was the expected one and is stored. Those in flight at the end may add to it. */
function verify(work: Work, run: Run, before: Stored, after: Stored): void {
  const admitted = work.statuses.includes(200);
  const check = (what: string, stored: number): void => {
    if (stored < run.requests || stored > run.requests + work.connections)
      throw new Error(`${work.name}: ${run.requests} answers, but ${stored} ${what}.`);
  };
  if (run.refused !== (admitted ? 0 : run.requests))
    throw new Error(`${work.name}: ${run.refused} of ${run.requests} answers were errors.`);
  if (admitted) check('recorded', after.recorded - before.recorded);
  if (!after.totalled) return;
  const totalled = ({ totalled }: Stored): number =>
    [...work.statuses, 499].reduce((sum, status) => sum + (totalled?.[status] ?? 0), 0);
  check('in the totals', totalled(after) - totalled(before));
  if (admitted) check('counted', after.counted! - before.counted!);
}

async function time(work: Work, seconds: number): Promise<Run> {
  const [load, stack] = [await loadOf(work), await STACKS[work.stack]()];
  const before = await stack.stored();
  const run = await wrk(load, seconds);
  await sleep(500);
  await stack.rest();
  verify(work, run, before, await stack.stored());
  return run;
}

function report(runs: Map<Work, Run[]>): void {
  const typical = (work: Work, of: keyof Run): number => median(runs.get(work)!.map((run) => run[of]));
  console.log(
    '| Work | Keys | Requests a second | p50 ms | p99 ms | Ratio |\n| --- | ---: | ---: | ---: | ---: | --- |',
  );
  for (const work of runs.keys()) {
    const others = [...runs.keys()].filter(({ name, keys }) => keys === work.keys && work.against.includes(name));
    const measure = work.connections === 1 ? 'p50' : 'perSecond';
    const ratios = others.map(
      (other) =>
        `${(typical(work, measure) / typical(other, measure)).toFixed(2)}x ${measure === 'p50' ? 'the p50 of ' : ''}${other.name}`,
    );
    const figures = [
      Math.round(typical(work, 'perSecond')).toLocaleString('en-US'),
      typical(work, 'p50').toFixed(2),
      typical(work, 'p99').toFixed(1),
    ];
    console.log(`| ${[work.name, work.keys, ...figures, ratios.join('; ')].join(' | ')} |`);
  }
}

const missing = ['initdb', 'redis-server', 'wrk'].filter((name) => !findProgram(name));
if (missing.length > 0)
  program.error(`The benchmark needs ${missing.join(', ')}. On Debian: apt-get install postgresql redis-server wrk`);

try {
  const runs = new Map<Work, Run[]>(
    WORKS.filter(({ name, keys }) => options.only.test(`${name}/${keys}`)).map((work) => [work, []]),
  );
  console.error('Starting the stacks and warming them up…');
  for (const work of runs.keys()) await wrk(await loadOf(work), 2);
  await sleep(1000);
  for (let round = 1; round <= options.rounds; round++) {
    for (const [work, ofWork] of runs) {
      ofWork.push(await time(work, options.seconds));
      console.error(`Round ${round}: ${work.name}/${work.keys}: ${Math.round(ofWork.at(-1)!.perSecond)} a second`);
    }
  }
  report(runs);
} finally {
  await stopAll();
}
