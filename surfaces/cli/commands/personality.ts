import { stateDirOf } from '../../../shared/config/state-dir.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import type { Declare } from '../declare.ts';
import { printing, table } from '../output.ts';

const sheets = () => import('../personality-sheet.ts');

export const personalityCommands: Declare = (personality) => {
  personality
    .command('show <id>')
    .description("Print a personality's bots, targets and Publishing line")
    .action(
      printing(async (id: string) => {
        const [sheet] = await (await sheets()).readSheets(id);
        if (!sheet)
          throw new OutboxError('NOT_FOUND', `There is no personality "${id}". \`ethos personality list\` shows them.`);
        if (sheet.problem) throw new OutboxError('CONFIG_BROKEN', sheet.problem);
        const lines = [
          sheet.name ? `${sheet.name} (${id})` : id,
          sheet.description,
          `Folder: ${sheet.folder ?? 'none, so it is gated everywhere'}`,
          `Bots: ${sheet.bots.join(', ') || 'none'}`,
          `Targets: ${sheet.targets.join(', ') || 'none'}`,
          `Publishing: ${sheet.publishing}`,
        ];
        return {
          json: { personality: sheet },
          text: lines.flatMap((line) => (line ? [revealLine(line)] : [])).join('\n'),
        };
      }),
    );
  personality
    .command('list')
    .description('List the personalities')
    .action(
      printing(async () => {
        const personalities = await (await sheets()).readSheets();
        const rows = personalities.map(({ id, problem, publishing }) => [
          id,
          problem ? `refused until fixed: ${problem}` : publishing,
        ]);
        return {
          json: { personalities },
          text: table(['ID', 'PUBLISHING'], rows, 'There are no personalities. `ethos init` writes two.'),
        };
      }),
    );
  personality
    .command('duplicate <from> <id>')
    .description('Copy a personality, or a starter (writer, brand-editor)')
    .action(
      printing(async (from: string, id: string) => {
        const { duplicatePersonality } = await import('../../../infra/starter/duplicate-personality.ts');
        const folder = duplicatePersonality(stateDirOf(process.env), from, id);
        return { json: { id, folder }, text: `created ${folder}` };
      }),
    );
};
