import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { refresh } from '../queries.ts';
import { EVENTS_PATH } from '../server-paths.ts';

const RECONNECT_MS = 2000;
/** The least time between two reads, however fast things change. */
const REST_MS = 500;

/** Reads again whenever the server says that something changed. Returns whether the stream is up. */
export function useEvents(): boolean {
  const client = useQueryClient();
  const [connected, setConnected] = useState(true);

  useEffect(() => {
    let source: EventSource | undefined;
    let retry: number | undefined;
    let behind = false;
    let reading = false;

    async function catchUp() {
      behind = true;
      if (reading) return;
      reading = true;
      while (behind) {
        behind = false;
        await refresh(client);
        await new Promise((resolve) => setTimeout(resolve, REST_MS));
      }
      reading = false;
    }

    function disconnect() {
      clearTimeout(retry);
      source?.close();
    }

    function connect() {
      disconnect();
      // A browser allows six connections to one server, so hidden tabs must not hold any.
      if (document.hidden) return;
      source = new EventSource(EVENTS_PATH);
      source.addEventListener('ready', () => setConnected(true));
      for (const event of ['ready', 'change', 'signed-out']) source.addEventListener(event, catchUp);
      // EventSource gives up for good on a 502 or a 503.
      source.onerror = () => {
        disconnect();
        setConnected(false);
        retry = window.setTimeout(connect, RECONNECT_MS);
      };
    }

    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      behind = false;
      disconnect();
      document.removeEventListener('visibilitychange', connect);
    };
  }, [client]);

  return connected;
}
