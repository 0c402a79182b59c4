import { readFileSync } from 'node:fs';
import { program } from 'commander';
import { parseConfig, readEnvironment, setConfig } from '@/lib/process/config';
import { packageFile } from '@/lib/process/package-root';
import { startCommand } from './commands/start';
import { describeFailure } from './describe-failure';

const { version, description } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as {
  version: string;
  description: string;
};

program
  .name('tallygate')
  .description(description)
  .version(version)
  .addHelpText('after', '\nSettings come from the environment, or from .env in the working folder.')
  .hook('preAction', () => setConfig(parseConfig(readEnvironment())));

program.addCommand(startCommand);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${describeFailure(error)}`);
  process.exit(1);
}
