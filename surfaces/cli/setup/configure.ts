import { chooseBot } from './choose-bot.ts';
import { chooseDestination } from './choose-chat.ts';
import { chooseExtras } from './choose-extras.ts';
import type { Dialogue } from './dialogue.ts';
import type { SetupFlags } from './flags.ts';
import { type Destination, openPlan, writePlan } from './plan.ts';

/** Gets every answer, and then writes the files. */
export async function configure(dialogue: Dialogue, flags: SetupFlags): Promise<Destination> {
  const plan = openPlan(dialogue, flags);
  const destination = await chooseDestination(plan, await chooseBot(plan));
  await chooseExtras(plan);
  dialogue.cancelled?.throwIfAborted();
  writePlan(plan, destination);
  const { personality, name, bot, chatId } = destination;
  dialogue.say(`Saved in ${plan.config.stateDir}: ${personality} may post to ${name} (${bot.platform}:${chatId}).`);
  return destination;
}
