// Socket Mode for the Slack stand-in, over a real WebSocket. It is added by those who need it, so that the demo does
// not depend on `ws`.
import { EventEmitter, once } from 'node:events';
import { type WebSocket, WebSocketServer } from 'ws';
import type { HttpStandIn } from './http-stand-in.ts';
import { channelOf, slackError, slackResult } from './slack.ts';
import { isValidView, type View } from './slack-blocks.ts';
import type { SeenPost } from './stand-in.ts';

export interface SlackUser {
  id: string;
  username?: string;
}

export type OpenView = View & { id: string };

/** Each action resolves with the app's acknowledgement. Like Slack, it goes to any one connection, and only once. */
export interface SlackPeople {
  click(
    user: SlackUser,
    post: Pick<SeenPost, 'chatId' | 'messageId'>,
    value: string,
    trigger?: string,
  ): Promise<object>;
  submit(user: SlackUser, view: OpenView, words: string): Promise<object>;
  write(user: SlackUser, text: string): Promise<object>;
  send(type: string, payload: unknown): Promise<object>;
  /**
   * Announces the end of every connection, as Slack does some seconds ahead. They still deliver until the returned
   * function closes them. Meanwhile an action that finds no connection open is lost, and rejects.
   */
  refresh(reason?: 'warning' | 'refresh_requested'): () => void;
  connections: ReadonlySet<WebSocket>;
  views: OpenView[];
}

export function addSocketMode(slack: HttpStandIn): SlackPeople {
  const sockets = new WebSocketServer({ server: slack.server });
  const events = new EventEmitter().setMaxListeners(0);
  const triggers = new Set<string>();
  const views: OpenView[] = [];
  let sent = 0;
  let refreshing = false;

  sockets.on('connection', (socket) => {
    socket.on('error', () => {});
    socket.on('message', (data) => {
      const { envelope_id, payload } = JSON.parse(String(data));
      events.emit(envelope_id, payload);
    });
    socket.send(JSON.stringify({ type: 'hello', num_connections: sockets.clients.size }));
    events.emit('connected');
  });

  slack.methods['apps.connections.open'] = ({ token }) =>
    token.startsWith('xapp-')
      ? slackResult({ url: slack.url.replace(/^http/, 'ws') })
      : slackError('not_allowed_token_type');
  slack.methods['chat.postEphemeral'] = () => slackResult({});
  slack.methods['views.open'] = ({ body }) => {
    if (!triggers.delete(String(body.trigger_id))) return slackError('invalid_trigger_id');
    const view: OpenView = { ...JSON.parse(String(body.view)), id: `V${views.length + 1}` };
    if (!isValidView(view)) return slackError('invalid_arguments');
    views.push(view);
    return slackResult({ view });
  };

  async function send(type: string, payload: unknown): Promise<object> {
    const open = () => [...sockets.clients].filter((socket) => socket.readyState === socket.OPEN);
    if (refreshing && open().length === 0) throw new Error('No connection was open, so Slack dropped the payload.');
    while (open().length === 0) await once(events, 'connected');
    const envelope_id = `envelope-${++sent}`;
    open()[sent % open().length]?.send(JSON.stringify({ type, envelope_id, payload }));
    return (await once(events, envelope_id))[0];
  }

  return {
    send,
    views,
    connections: sockets.clients,
    click(user, { chatId, messageId }, value, trigger_id = `trigger-${triggers.size}-${sent}`) {
      triggers.add(trigger_id);
      const container = { type: 'message', channel_id: channelOf(chatId), message_ts: messageId };
      return send('interactive', { type: 'block_actions', user, trigger_id, container, actions: [{ value }] });
    },
    submit(user, view, value) {
      const { block_id = '', element } = view.blocks.find(({ type }) => type === 'input') ?? {};
      const state = { values: { [block_id]: { [element?.action_id ?? '']: { type: 'plain_text_input', value } } } };
      return send('interactive', { type: 'view_submission', user, view: { ...view, state } });
    },
    write(user, text) {
      const event = { type: 'message', channel_type: 'im', channel: channelOf(user.id), user: user.id, text };
      return send('events_api', { type: 'event_callback', event });
    },
    refresh(reason = 'refresh_requested') {
      const ending = [...sockets.clients];
      refreshing = true;
      for (const socket of ending) socket.send(JSON.stringify({ type: 'disconnect', reason }));
      return () => {
        refreshing = false;
        for (const socket of ending) socket.close();
      };
    },
  };
}
