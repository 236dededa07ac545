// Whether a send is allowed, whether it needs a person, and which bot makes it. The proposing host asks before it
// stores a draft, and the publishing host asks again before every platform call.
import { unescape as decode } from 'node:querystring';
import { isAllowed } from '../config/allowlist.ts';
import {
  type Bot,
  type Config,
  GATED_EVERYWHERE,
  type OutboundPolicy,
  type Personality,
  problemFor,
} from '../config/config.ts';
import { stricterPolicy } from '../config/settling.ts';
import { clip, destinationOf } from '../describe.ts';
import { OutboxError } from '../errors.ts';
import type { Item } from '../model/item.ts';
import { recipientsOf } from '../platforms/address.ts';
import type { Platform } from '../platforms/platform.ts';
import type { Address } from '../platforms/platform-facts.ts';
import { copiesOthers } from './recipients.ts';

export interface Send extends Address {
  personalityId: string;
  platform: Platform;
  /** Once the sender has been chosen. */
  botKey?: string;
  /** The chat that the turn runs in, as a host stated it. */
  originSessionKey?: string | undefined;
}

export function refuseIfBroken(config: Config, personality: string, botKey?: string): void {
  const problem = problemFor(config, personality, botKey);
  if (problem) throw configBroken(problem);
}

function configBroken(problem: string): OutboxError {
  return new OutboxError('CONFIG_BROKEN', `Nothing was queued or sent, because the config is broken: ${problem}`);
}

export function allowlistProblem(config: Config, send: Send): string | undefined {
  const { personalityId, platform, botKey = '' } = send;
  const chatId = recipientsOf(send).find((recipient) => !isAllowed(config, personalityId, platform, recipient));
  if (chatId === undefined) return undefined;
  const whose = config.bots.get(botKey)?.addressing?.bcc?.includes(chatId) ? ` (the bcc of "${botKey}")` : '';
  const allowed = clip(config.allowlist.get(personalityId)?.join(', ') || 'none');
  return `Target "${destinationOf({ platform, chatId })}"${whose} is not in the personality's allowed messaging targets. Allowed: ${allowed}`;
}

/** An exemption or a trusted scope is for one address, and so covers only a send that goes to no other. */
export function isForOneAddress(config: Config, send: Send): boolean {
  return !copiesOthers(send, config.bots.get(send.botKey ?? ''));
}

export function refuseUnlessAllowed(config: Config, send: Send): void {
  const problem = allowlistProblem(config, send);
  if (problem) throw new OutboxError('TARGET_NOT_ALLOWED', problem);
}

/**
 * What the store should remember of a personality's file: its policy if gated, `false` if not, nothing if it is silent.
 * A `provisional` one may come from half a file, and replaces no other.
 */
export function gateToRemember(personality: Personality | undefined): string | false | undefined {
  if (personality?.policy.approval === 'off') return false;
  if (personality?.policy.approval !== 'on') return undefined;
  const { channels, reviewer, quorum, gateOwnChat } = personality.policy;
  return JSON.stringify({ channels, reviewer, quorum, gateOwnChat, provisional: personality.mayBeCutShort });
}

/**
 * The policy that gates a personality, or nothing if it is not gated. Absence never opens the gate: with no folder it is
 * gated everywhere, and once seen gated it stays so until its file says `false`.
 */
export async function policyOf(
  personality: Personality | undefined,
  remembered: () => Promise<string | null>,
): Promise<OutboundPolicy | undefined> {
  if (!personality) {
    const { quorum, gateOwnChat } = JSON.parse((await remembered()) ?? '{}');
    return { ...GATED_EVERYWHERE, quorum, gateOwnChat };
  }
  const { policy, mayBeCutShort } = personality;
  if (policy.approval === 'off') return undefined;
  const own = policy.approval === 'on' ? policy : undefined;
  const seen = (!own || mayBeCutShort) && (await remembered());
  return seen ? stricterPolicy({ ...policy, approval: 'on', channels: undefined, ...JSON.parse(seen) }, policy) : own;
}

/** A host states the turn's chat as `platform:chat`, or as Ethos's `platform:bot:chat[:thread]`, which is URI-encoded. */
function parseOrigin(origin = ''): { target: string; bot?: string } {
  const [platform, bot, chat] = origin.split(':').map((segment) => decode(segment));
  return chat ? { target: `${platform}:${chat}`, bot } : { target: origin };
}

/** The turn's own chat and the owner's chat are not publishing, so they are exempt. */
export function ruleFor(
  config: Config,
  policy: OutboundPolicy | undefined,
  send: Send,
): Pick<Item, 'rule' | 'destinationClass'> {
  const exemptChat =
    (parseOrigin(send.originSessionKey).target === destinationOf(send) && !policy?.gateOwnChat && 'own-chat') ||
    (config.channelFilter[send.platform]?.ownerUserId === send.chatId && 'owner-chat');
  const exemption = isForOneAddress(config, send) && exemptChat;
  const gated = policy && (!policy.channels || policy.channels.includes(send.platform));
  return { rule: gated ? exemption || 'gated' : 'not-gated', destinationClass: exemption || 'third-party' };
}

export function botsFor(config: Config, personality: string, platform?: Platform): Bot[] {
  return [...config.bots.values()].filter(
    (bot) => (platform ?? bot.platform) === bot.platform && bot.speaksFor.includes(personality),
  );
}

export function chooseSender(config: Config, send: Send, asked: string | undefined): Bot {
  const { personalityId, platform } = send;
  const bound = botsFor(config, personalityId, platform);
  const named = asked ?? bound.find(({ key }) => key === parseOrigin(send.originSessionKey).bot)?.key;
  // A bot whose entry is broken still counts as bound, so that another is never chosen in its place.
  const broken = config.problems.find(
    ({ bot }) => bot?.platform === platform && (bot.speaksFor?.includes(personalityId) ?? true),
  );
  if (broken && !bound.some((bot) => bot.key === named)) throw configBroken(broken.message);
  const whose = `bound to personality "${personalityId}"`;
  if (bound.length === 0) {
    const fix = config.unusable.find((entry) => entry.platform === platform)?.message ?? 'Bind one in config.yaml.';
    throw new OutboxError('INVALID_INPUT', `No ${platform} bot is ${whose}. ${fix}`);
  }
  const [sender, ...others] = bound.filter((bot) => (named ?? bot.key) === bot.key);
  if (sender && others.length === 0) {
    refuseIfBroken(config, personalityId, sender.key);
    return sender;
  }
  const choices = clip(bound.map((bot) => bot.key).join(', '));
  if (!sender)
    throw new OutboxError('INVALID_INPUT', `The bot "${named}" is not a ${platform} bot ${whose}. Bound: ${choices}.`);
  const fix = `Name one with "bot" (${choices}), or leave exactly one bound.`;
  throw new OutboxError('INVALID_INPUT', `Ambiguous sender: ${bound.length} ${platform} bots are ${whose}. ${fix}`);
}
