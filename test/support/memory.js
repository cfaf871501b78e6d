// Audits files that exist only in memory. A path that starts with ~/ is in the home folder.
import { readFileSync } from 'node:fs';
import { namedBy, placeAmong } from '../../src/core/agents/includes.ts';
import { agentById } from '../../src/core/agents/index.ts';
import { Locations } from '../../src/core/agents/locations.ts';
import { Auditor } from '../../src/core/audit/auditor.ts';
import { contextOf } from '../../src/core/audit/configs.ts';
import { explain } from '../../src/core/audit/explain.ts';
import { resolve } from '../../src/core/base/paths.ts';
import { finish } from '../../src/core/base/steps.ts';
import { snapshotOf } from '../../src/core/drift/snapshot.ts';
import { concernsAgents, readSource } from '../../src/core/model/source.ts';

export const LINUX = { platform: 'linux', home: '/srv/home', folder: '/srv/project', env: {} };
export const WINDOWS = {
  platform: 'win32',
  home: 'C:/Users/dev',
  folder: 'C:/code/app',
  env: { APPDATA: 'C:\\Users\\dev\\AppData\\Roaming' },
};
export const MAC = { platform: 'darwin', home: '/Users/dev', folder: '/Users/dev/app', env: {} };

const locationsOf = new Map();
const fill = (text, place) =>
  text.replaceAll('{project}', place.folder).replaceAll('{home}', place.home);
const asText = (content) =>
  typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;

export function load(files, place = LINUX) {
  const locations =
    locationsOf.get(place) ?? locationsOf.set(place, new Locations(place)).get(place);
  const texts = new Map(
    Object.entries(files)
      .filter(([, content]) => content !== null)
      .map(([name, content]) => [
        resolve(name, place),
        fill(asText(content), place).replace(/^\uFEFF/, ''),
      ]),
  );
  const exists = (path) => texts.has(path);
  const sources = [...texts].flatMap(([path, text]) => {
    const placed =
      locations.onMachine(path, exists) ?? locations.inProject(place.folder, path, exists);
    return placed ? [readSource({ ...placed, text })].filter(concernsAgents) : [];
  });
  // The list grows meanwhile, so that a named file can name others.
  for (const source of sources) {
    const named = namedBy([source], place);
    for (const [path, text] of named.length > 0 ? texts : []) {
      const placed = placeAmong(named, path);
      const isKnown = sources.some((other) => other.path === path);
      if (placed && !isKnown) sources.push(readSource({ ...placed, text }));
    }
  }
  return {
    sources: sources,
    context: { ...place, repository: place.folder, file: (path) => texts.get(path) },
  };
}

export const scan = (files, place, more) =>
  finish(new Auditor().steps({ ...load(files, place), ...more }));

/** The audit of `changes` laid over `before`. A null deletes a file. */
export function diff(before, changes, more) {
  const [old, now] = [load(before), load({ ...before, ...changes })];
  const at = ({ sources }, path) => sources.find((source) => source.path === path);
  const changed = Object.keys(changes).map((name) => resolve(name, LINUX));
  const namedOnce = [...old.sources, ...now.sources]
    .map(({ path }) => path)
    .filter((path) => !at(old, path) || !at(now, path));
  const baselines = new Map(
    [...changed, ...namedOnce].map((path) => [path, at(old, path) ?? null]),
  );
  return finish(new Auditor().steps({ ...now, baselines, changesOnly: true, ...more }));
}

export const drift = (before, changes) =>
  diff(before, changes).findings.filter(({ rule }) => rule === 'widened');

/** The drift from `before` as a review stores it. */
export function driftFromStored(before, changes) {
  const stored = load(before).sources.map((source) => [
    source.path,
    readSource({ ...source, snapshot: true, text: JSON.stringify(snapshotOf(source)) }),
  ]);
  const input = { ...load({ ...before, ...changes }), baselines: new Map(stored) };
  return finish(new Auditor().steps(input)).findings.filter(({ rule }) => rule === 'widened');
}

export function decide(agent, files, action, place = LINUX) {
  const input = load(files, place);
  const filled = Object.fromEntries(
    Object.entries(typeof action === 'string' ? { kind: 'shell', command: action } : action).map(
      ([key, value]) => [key, fill(value, place)],
    ),
  );
  return explain(filled, input.sources, contextOf(input), agentById(agent)).answers[0];
}

export const claude = (permissions, rest) => ({
  '.claude/settings.json': { permissions, ...rest },
});
export const terminalRules = (rules) => ({
  '.vscode/settings.json': { 'chat.tools.terminal.autoApprove': rules },
});
export const mcp = (servers) => ({ '.mcp.json': { mcpServers: servers } });

/** `rule risk line` for each finding, which keeps expectations short. */
export const brief = ({ findings }) =>
  findings.map(({ rule, risk, line }) => `${rule} ${risk} ${line}`);

const data = (name) => readFileSync(new URL(`../data/${name}`, import.meta.url), 'utf8');
export const jsonData = (name) => JSON.parse(data(name));
export const jsonLines = (name) =>
  data(name)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
