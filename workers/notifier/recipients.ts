import type { Bot, Config, Contact } from '../../shared/config/config.ts';
import { mayDecide } from '../../shared/model/person.ts';
import { PLATFORMS, type Platform } from '../../shared/platforms/platform.ts';
import { isCleared, type Roster, usersFor } from '../../shared/roster.ts';

/** Each contact has a lease and a cursor that every check renews, so a large team must not make a contact of everyone. */
const MAX_PEOPLE_PER_PERSONALITY = 10;

export interface Recipient extends Contact {
  /** Names its cursor and its lease: `platform:target`, after `asked:` if it is told only of holds. */
  name: string;
  isOwner: boolean;
  isSecondContact: boolean;
  /** Set for a person whom a hold waits for: the stamp of the latest such hold. */
  asked?: string;
}

export const wayOf = ({ platform, target }: Contact) => `${platform}:${target}`;

function contactOf(way: string): Contact {
  const [platform, ...target] = way.split(':') as [Platform, ...string[]];
  return { platform, target: target.join(':') };
}

function configuredOwners({ notify, channelFilter }: Config): readonly Contact[] {
  if (notify.owner.length > 0) return notify.owner;
  return PLATFORMS.flatMap((platform) => {
    const target = channelFilter[platform]?.ownerUserId;
    return target ? [{ platform, target }] : [];
  });
}

/** The admins that a bot can write to or, with none, each personality's approvers. One way in each, a chat before email. */
function ownersAmongPeople(config: Config, { byWay, now }: Roster): Contact[] {
  const platforms = new Set([...config.bots.values()].map(({ platform }) => platform));
  const reachable = [...new Set(byWay.values())]
    .flatMap((person) => {
      const contacts = (person?.ways ?? []).map(contactOf).filter(({ platform }) => platforms.has(platform));
      const contact = contacts.find(({ platform }) => platform !== 'email') ?? contacts[0];
      return person && contact ? [{ person, contact }] : [];
    })
    .sort((a, b) => a.person.at - b.person.at || a.person.name.localeCompare(b.person.name, 'en'));
  return [...new Set([...config.personalities.keys(), ...config.allowlist.keys()])].flatMap((personality) => {
    const deciders = reachable.filter(({ person }) => mayDecide(person, personality, now));
    const admins = deciders.filter(({ person }) => person.role === 'admin');
    return (admins.length > 0 ? admins : deciders).slice(0, MAX_PEOPLE_PER_PERSONALITY).map(({ contact }) => contact);
  });
}

/** Everyone who gets notices, each once. Without a roster, only the contacts that the config names. */
export function recipientsOf(config: Config, roster?: Roster): Recipient[] {
  const configured = configuredOwners(config);
  const owners = configured.length === 0 && roster ? ownersAmongPeople(config, roster) : configured;
  const seconds = config.notify.escalateTo;
  const byName = new Map([...owners, ...seconds].map((contact) => [wayOf(contact), contact]));
  return [...byName].map(([name, contact]) => ({
    ...contact,
    name,
    isOwner: owners.map(wayOf).includes(name),
    isSecondContact: seconds.map(wayOf).includes(name),
  }));
}

/** Whether any owner would hear of the personality's items. The publisher asks at every post, so no list of all is built. */
export function hasOwnerToTell(config: Config, roster: Roster, personality: string): boolean {
  const configured = configuredOwners(config);
  if (configured.length > 0) return configured.some((owner) => messengersFor(config, owner).length > 0);
  return roster.platforms.some(
    (platform) =>
      usersFor(roster, platform, personality).some((user) => isCleared(roster, `${platform}:${user}`, personality)) &&
      messengersFor(config, { platform }).length > 0,
  );
}

export function askedRecipient([way, asked]: [string, string]): Recipient {
  return { ...contactOf(way), name: `asked:${way}`, isOwner: false, isSecondContact: false, asked };
}

/** The bots that could write to the contact. The one that carries cards is the likeliest to be known there. */
export function messengersFor({ bots, channelFilter }: Config, { platform }: Pick<Contact, 'platform'>): Bot[] {
  const cardBots = Object.values(channelFilter).map((filter) => filter.cardBot);
  return [...bots.values()]
    .filter((bot) => bot.platform === platform)
    .sort((a, b) => Number(cardBots.includes(b.key)) - Number(cardBots.includes(a.key)));
}
