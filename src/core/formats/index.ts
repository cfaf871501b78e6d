import type { Format } from '../source.ts';
import { parseJson } from './json.ts';
import { parseToml } from './toml.ts';
import { parseFrontMatter, parseYaml } from './yaml.ts';

const jsonWith = (comments: boolean, trailingCommas: boolean): Format => ({ id: 'json', parse: (text) => parseJson(text, { comments, trailingCommas }) });

export const strictJson = jsonWith(false, false);
export const commentedJson = jsonWith(true, false);
export const jsonc = jsonWith(true, true);
export const toml: Format = { id: 'toml', parse: parseToml };
export const yaml: Format = { id: 'yaml', parse: parseYaml };
export const frontMatter: Format = { id: 'yaml', parse: parseFrontMatter };
/** The rows of a database, which the workspace layer hands over as JSON. */
export const database: Format = { ...strictJson, id: 'database' };
