// The OpenClaw plugin. The build puts it, with its manifest, in dist/openclaw.
import { MINUTE, SECOND } from '../../shared/limits.ts';
import { agentApi } from '../client/agent-api.ts';
import { AGENT_TOOLS, jsonSchemaOf } from '../client/agent-tools.ts';
import { openBackstop } from './backstop.ts';
import type { PluginApi } from './host.ts';
import { type PluginConfig, settingsOf } from './settings.ts';
import { toolHooks } from './tool-hooks.ts';
import { wakeService } from './wake.ts';

/** After every other plugin, so that nothing is queued that one of them would block. */
const LAST = -1_000_000;

function register(api: PluginApi): void {
  const config: PluginConfig = api.pluginConfig ?? {};
  const settings = settingsOf(config, api.runtime);
  const backstop = openBackstop(settings, (line) => api.logger.warn(line));
  const tools = toolHooks(settings, backstop);

  api.on('before_tool_call', tools.before, { priority: LAST, timeoutMs: settings.waitSeconds * SECOND + 2 * MINUTE });
  api.on('after_tool_call', tools.after);
  api.on('message_received', backstop.received);
  api.on('message_sending', backstop.sending, { priority: LAST });

  if (config.wake !== false) api.registerService(wakeService(api, settings));

  // OpenClaw's own message tool stands for send_message.
  for (const [name, tool] of Object.entries(AGENT_TOOLS).filter(([name]) => name !== 'send_message')) {
    const about = { name, label: name, description: tool.description, parameters: jsonSchemaOf(tool) };
    api.registerTool(
      ({ agentId }) => ({
        ...about,
        async execute(_callId, params, signal) {
          const agent = agentApi(settings.outbox(), { personality: settings.personalityOf(agentId) }, settings.folders);
          return { content: [{ type: 'text', text: await tool.run(agent, params, signal) }], details: {} };
        },
      }),
      { name },
    );
  }

  if (config.autoPromoteAfter)
    api.logger.warn(
      "ethos-outbox: autoPromoteAfter has no effect. Set outbound_policy.auto_promote_after in the personality's config.yaml.",
    );
}

export default { id: 'ethos-outbox', name: 'Ethos outbox', register };
