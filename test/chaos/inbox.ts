// What the owner finds in their own Telegram and Slack chats: cards, summary cards and notices.
import { markOf } from './texts.ts';

export const OWNERS = { telegram: '1001', slack: 'U1001' };

const BUTTON = /obx:([a-z]):([\w-]+):(\d+)(?::(\d+))?/g;
const GROUP_BUTTON = /obx:([a-z]):(grp_\w+):(\w+)\.\w+\.(\w+)/g;
/** A tap on a held draft's card brings a question, whose own button approves. */
const CONFIRM = /obx:yes:\w+/;
const ITEM_ID = /obx_\w+/;
const SUMMARY = /(\w+) has \d+ more drafts?/;
/** A draft that does not fit gets a card with no buttons, which says where to read it. */
const TOO_LONG = /ethos outbox show (\w+)/;
const HEADING = /^(New|Unconfirmed),.* \((\d+)\)$/m;

/** Slack gives a direct-message channel an id of its own. */
export const isOwnersChat = (chatId) => /^[UD]?1001$/.test(chatId);

/** A notice counts the items under each heading, and names only the latest. */
function sectionsOf(notice) {
  return notice.split('\n\n').flatMap((section) => {
    const [, topic, count] = HEADING.exec(section) ?? [];
    const ids = section.match(/obx_\w+/g) ?? [];
    return topic ? [{ topic, ids, hasMore: Number(count) > ids.length }] : [];
  });
}

/** The buttons for several destinations that the message has now. `shown` has a bit for each place in the group. */
export function groupButtonsOf({ message }) {
  // A Slack button holds its data twice.
  const buttons = new Map([...JSON.stringify(message).matchAll(GROUP_BUTTON)].map((match) => [match[0], match]));
  return [...buttons.values()].map(([data, code, groupId, shown, digest]) => ({
    data,
    code,
    groupId,
    shown: Number.parseInt(shown, 36),
    digest,
  }));
}

const append = (lists, id, entry) => lists.set(id, [...(lists.get(id) ?? []), entry]);

/** Keeps each message as it first arrived, since a person may tap a card that has been edited meanwhile. */
export function openInbox(standIns) {
  const inbox = {
    cards: new Map(),
    groupCards: new Map(),
    questions: new Map(),
    tooLong: new Set(),
    summaries: [],
    notices: [],
  };
  function receive(post) {
    const { time, token, text } = post;
    if (text.startsWith('Ethos outbox')) {
      return inbox.notices.push(...sectionsOf(text).map((section) => ({ ...section, time })));
    }
    const whole = JSON.stringify(post.message);
    const [confirm] = CONFIRM.exec(whole) ?? [];
    if (confirm) return inbox.questions.set(ITEM_ID.exec(whole)?.[0], { post, confirm });
    const arrived = { wording: markOf(whole).wording, time, post };
    const groupButtons = groupButtonsOf(post);
    if (groupButtons.length > 0) {
      const [{ groupId, shown, digest }] = groupButtons;
      const dataOf = (code) => groupButtons.filter((button) => button.code === code).map(({ data }) => data);
      const card = { ...arrived, places: shown, digest, approve: dataOf('a')[0], leaveOut: dataOf('o') };
      return append(inbox.groupCards, groupId, card);
    }
    const buttons = [...whole.matchAll(BUTTON)];
    if (buttons.length === 0) {
      inbox.tooLong.add(TOO_LONG.exec(whole)?.[1]);
      const [, personality] = SUMMARY.exec(whole) ?? [];
      return personality && inbox.summaries.push({ personality, token, time });
    }
    const [, , id, revision, round = 1] = buttons[0];
    const data = Object.fromEntries(buttons.map(([data, code]) => [code, data]));
    const card = { ...arrived, revision: Number(revision), round: Number(round) };
    append(inbox.cards, id, { ...card, approve: data.a, isUnconfirmed: 'x' in data && !('t' in data) });
  }
  for (const platform of Object.keys(OWNERS)) {
    standIns[platform].onPost((post) => isOwnersChat(post.chatId) && receive(post));
  }
  return inbox;
}
