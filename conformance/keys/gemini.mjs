// One chunk of Gemini CLI's bundle exports the schema. A process of its own loads it.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { keysInSchema } from './paths.mjs';

const PRINT_SCHEMA = `
  const { getSettingsSchema } = await import(process.argv[1]);
  process.stdout.write(JSON.stringify(getSettingsSchema()), () => process.exit());`;

export function geminiKeys({ program, scratch }) {
  const bundle = dirname(realpathSync(program));
  const chunk = readdirSync(bundle)
    .filter((name) => name.endsWith('.js'))
    .map((name) => join(bundle, name))
    .find((path) => readFileSync(path).includes('function getSettingsSchema('));
  if (!chunk) throw new Error("No chunk of Gemini CLI's bundle holds getSettingsSchema.");

  const args = ['--input-type=module', '--eval', PRINT_SCHEMA, pathToFileURL(chunk).href];
  const printed = execFileSync(process.execPath, args, { cwd: scratch.project, env: scratch.env });
  return keysInSchema({ properties: JSON.parse(printed) });
}
