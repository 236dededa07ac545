import type { Operation } from '../shared/api/routes.ts';
import type { Input, Output } from '../shared/api/schemas.ts';
import type { ConfigSource } from '../shared/config/config.ts';
import type { Principal } from '../shared/principal.ts';
import type { Store } from './store.ts';

/** The fleet's store, and this host's config. */
export interface Outbox {
  store: Store;
  config: ConfigSource;
}

export interface Request extends Outbox {
  principal: Principal;
  /** Ends a wait early. */
  signal?: AbortSignal | undefined;
}

export type Handler<Name extends Operation> = (request: Request, input: Input<Name>) => Promise<Output<Name>>;
