import { expect, test } from 'vitest';
import { readDiscord } from '../../infra/stand-ins/discord-markup.ts';
import { readSlack } from '../../infra/stand-ins/slack.ts';
import { readTelegram } from '../../infra/stand-ins/telegram-content.ts';
import { readWhatsApp } from '../../infra/stand-ins/whatsapp-markup.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { standInFor } from '../platforms/rig.ts';
import { bot, startWorld } from '../support/world.ts';
import { styledCharacters } from './drafts.ts';
import { readHtml } from './read-html.ts';

const SECTION = `## Release 🎉

It is **out, _at last_**, with \`a*b\` and <b>tags</b>.
Read [the notes](https://example.com/a_b?c=1&d=2), not ~~these~~.

3. three
4. four
   - [x] done

> Quoted **words**

\`\`\`js
if (a < b) run();
\`\`\`

`;

const CASES = {
  telegram: { list: 'telegram.bots', read: readTelegram },
  slack: { list: 'slack.apps', read: readSlack },
  discord: { list: 'discord.bots', read: readDiscord },
  whatsapp: { list: 'whatsapp', read: readWhatsApp },
  email: { list: 'email.accounts', read: ({ message }) => readHtml(message.html) },
};

test('what each platform posts of a long formatted draft is what was previewed', async () => {
  expect(Object.keys(CASES).sort()).toEqual(PLATFORMS.toSorted());
  const rigs = {};
  const settings = {};
  for (const platform of PLATFORMS) {
    const { list } = CASES[platform];
    rigs[platform] = await standInFor(platform);
    Object.assign(settings, bot(`${list}.0`, platform, 'writer', rigs[platform].credentials));
  }
  const world = await startWorld({ settings });
  const post = async (platform, body, more?) => {
    const item = await world.approved(body, { platform, target: rigs[platform].chats[0], format: 'markdown', ...more });
    const { receipt } = await world.until(item, 'sent');
    return { receipt, preview: (await world.person.show({ id: item.id })).revision.parts };
  };

  for (const platform of PLATFORMS) {
    const { read } = CASES[platform];
    const { preview, receipt } = await post(platform, SECTION.repeat(30));
    const readings = rigs[platform].standIn.posts.map(read);
    expect(readings.map(styledCharacters), platform).toEqual(preview.map(styledCharacters));
    expect(readings.length > 1).toBe(platform !== 'email');
    expect(receipt.altered, platform).toBeUndefined();
  }

  await post('discord', '<@1> and `<@2>` \\@everyone', { mentions: true });
  expect(rigs.discord.standIn.posts.at(-1).request.body.allowed_mentions).toMatchObject({ parse: [], users: ['1'] });
  const plain = await post('slack', '*hi* <!channel> & <@U1|Ann>', { format: 'text', mentions: true });
  expect(rigs.slack.standIn.posts.at(-1).request.body.text).toBe('*hi* <!channel> &amp; <@U1|Ann>');
  expect(plain.preview).toMatchObject([
    {
      text: '*hi* @channel & @U1',
      spans: [
        { style: 'mention', start: 5, end: 13 },
        { style: 'mention', start: 16, end: 19 },
      ],
    },
  ]);
  expect(await world.draft(SECTION)).toMatchObject({ looksLikeMarkdown: true });
});
