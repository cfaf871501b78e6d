// Writes schemas/config.json from the shape of the settings. A test fails while it is stale.
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { configSchema } from '../src/core/agents/grantwatch/config.ts';

const filepath = 'schemas/config.json';
const options = { ...(await resolveConfig(filepath)), filepath };
writeFileSync(filepath, await format(JSON.stringify(configSchema()), options));
