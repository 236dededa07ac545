// Slack's three steps of an upload, `files.info` and `files.delete`. Only the third step shows anything.
import type { Method, Reply } from './http-stand-in.ts';
import { nested, Upload } from './request-body.ts';
import { slackError, slackResult } from './slack-replies.ts';
import type { SeenFile, SeenPost, SeenRequest } from './stand-in.ts';

interface Ticket {
  token: string;
  name: string;
  length: number;
  alt: string | undefined;
  upload?: Upload;
  completed?: boolean;
  deleted?: boolean;
  post?: SeenPost;
}

interface Surroundings {
  posts: SeenPost[];
  /** Posts the files, or says why not. */
  share(request: SeenRequest, files: SeenFile[]): SeenPost | Reply;
  /** How many times `files.info` answers before it lists a share. */
  shareLag: number;
}

export function slackFiles({ posts, share, shareLag }: Surroundings) {
  const tickets = new Map<string, Ticket>();
  const timesAsked = new Map<string, number>();

  function seen({ name, alt, upload }: Ticket): SeenFile | undefined {
    return upload && { ...upload.seenAs(upload.imageType ? 'image' : 'file', alt), name };
  }

  const getUploadUrl: Method = ({ token, body }, response) => {
    const [length, alt] = [Number(body.length), body.alt_txt?.toString()];
    if (!body.filename || !(length > 0)) return slackError('invalid_arguments');
    if (alt && alt.length > 1000) return slackError('alt_txt_too_large');
    const file_id = `F${String(tickets.size + 1).padStart(8, '0')}`;
    tickets.set(file_id, { token, name: String(body.filename), length, alt });
    return slackResult({ file_id, upload_url: `http://${response.req.headers.host}/api/upload?${file_id}` });
  };

  const upload: Method = ({ body: { file } }, response) => {
    const ticket = tickets.get(response.req.url?.split('?')[1] ?? '');
    if (!ticket || !(file instanceof Upload) || file.bytes !== ticket.length)
      return { status: 400, json: 'Bad upload' };
    ticket.upload = file;
    return { status: 200, json: `OK - ${file.bytes}` };
  };

  const complete: Method = (request) => {
    const named = nested<{ id: string }[]>(request.body.files) ?? [];
    if (named.length === 0 || named.length > 10) return slackError('invalid_arguments');
    const ready = named
      .flatMap(({ id }) => tickets.get(id) ?? [])
      .filter(({ token, upload, completed }) => token === request.token && upload && !completed);
    if (ready.length < named.length) return slackError('file_not_found');
    const files = ready.flatMap((ticket) => seen(ticket) ?? []);
    const post = request.chatId ? share(request, files) : undefined;
    if (post && 'status' in post) return post;
    for (const ticket of ready) Object.assign(ticket, { completed: true, post });
    return slackResult({ files: named });
  };

  const info: Method = ({ body }) => {
    const id = String(body.file);
    const { completed, post, name, deleted } = tickets.get(id) ?? {};
    if (deleted) return slackError('file_deleted');
    if (!completed) return slackError('file_not_found');
    const asked = timesAsked.get(id) ?? 0;
    timesAsked.set(id, asked + 1);
    if (!post || !posts.includes(post) || asked < shareLag) return slackResult({ file: { id, name, shares: {} } });
    const where = { [post.chatId]: [{ ts: post.messageId, thread_ts: post.threadId }] };
    return slackResult({ file: { id, name, shares: { [post.chatId.startsWith('C') ? 'public' : 'private']: where } } });
  };

  const remove: Method = ({ token, body }) => {
    const ticket = tickets.get(String(body.file));
    if (!ticket?.completed) return slackError('file_not_found');
    if (ticket.token !== token) return slackError('cant_delete_file');
    if (ticket.deleted) return slackError('file_deleted');
    ticket.deleted = true;
    return slackResult({});
  };

  return {
    methods: {
      'files.getUploadURLExternal': getUploadUrl,
      upload,
      'files.completeUploadExternal': complete,
      'files.info': info,
      'files.delete': remove,
    },
    /** A finished upload, as an image block may show it. */
    completed(id: string): SeenFile | undefined {
      const ticket = tickets.get(id);
      return ticket?.completed ? seen(ticket) : undefined;
    },
  };
}
