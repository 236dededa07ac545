import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';

/** The lightest client there is, so that the load's own cost hides little of the difference. A body makes it a POST. */
export function plainHttp(base: string, key?: string) {
  const agent = new Agent({ keepAlive: true });
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  return <Answer>(path: string, body?: object) =>
    new Promise<Answer>((resolve, reject) => {
      request(base + path, { agent, headers, method: body ? 'POST' : 'GET' }, async (response) => {
        const answer = await text(response);
        if (response.statusCode === 200) resolve(answer === 'ok' ? answer : JSON.parse(answer));
        else reject(new Error(`${path} answered ${response.statusCode}: ${answer}`));
      })
        .on('error', reject)
        .end(body && JSON.stringify(body));
    });
}
