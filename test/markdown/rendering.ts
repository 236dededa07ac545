import { renderMarkdown } from '../../shared/markdown/render.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';

const dialects = {};
for (const platform of PLATFORMS) dialects[platform] = (await FACTS[platform].markdown()).dialect;

export const render = (source, platform) => renderMarkdown(source, FACTS[platform], dialects[platform]);
