import { useQuery } from '@tanstack/react-query';
import { destinationHeading, destinationOf } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import { canonicalTarget } from '../../../shared/model/target.ts';
import { call } from '../api.ts';
import { Line } from './text.tsx';

export type Labelled = Pick<Item, 'chatId' | 'destinationName' | 'title'> & { platform: string };

/** Its name and title, and always the id: whoever runs a chat can give it any title. */
export function Destination({ of }: { of: Labelled }) {
  const heading = destinationHeading(of);
  if (!heading) return <Line text={of.platform === 'tool' ? of.chatId : destinationOf(of)} />;
  return (
    <>
      <Line text={heading} />{' '}
      <span className="target">
        <Line text={destinationOf(of)} />
      </span>
    </>
  );
}

/** The single chats that can be posted to. */
export function useDestinations(personality?: string): Labelled[] {
  const { data } = useQuery({
    queryKey: ['destinations', personality],
    queryFn: () => call('destinations', { personality }),
  });
  return (data?.destinations ?? []).map(({ to, name, title }) => {
    const [platform = '', ...chat] = to.split(':');
    return { platform, chatId: chat.join(':'), destinationName: name, title };
  });
}

/** Adds the name and title to something that has only the id. */
export function labelled(known: Labelled[], bare: Labelled): Labelled {
  const target = canonicalTarget(destinationOf(bare));
  return known.find((one) => canonicalTarget(destinationOf(one)) === target) ?? bare;
}
