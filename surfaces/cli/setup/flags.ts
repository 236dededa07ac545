import { DEFAULT_PORT } from '../../client/connection.ts';

export const SETUP_PLATFORMS = ['telegram', 'slack', 'discord'] as const;

export type SetupPlatform = (typeof SETUP_PLATFORMS)[number];

export interface SetupFlags {
  platform?: SetupPlatform;
  tokenFile?: string;
  appTokenFile?: string;
  apiUrl?: string;
  personality?: string;
  owner?: string;
  chat?: string;
  name?: string;
  reviewer?: string;
  model?: string;
  modelKeyFile?: string;
  retentionDays?: string;
  port: number;
}

/** What a command that starts the gateway needs, to listen where the agent's settings say. */
export const portFlag = (port: number) => (port === DEFAULT_PORT ? '' : ` --port ${port}`);
