import { Command } from 'commander';
import { serve } from '@/cli/serve';
import { publicUrl } from '@/lib/process/config';

export const startCommand = new Command('start')
  .description('migrate the store and serve the API and the pages')
  .action(async () => {
    await serve();
    console.log(`Tallygate is running at ${publicUrl()}`);
  });
