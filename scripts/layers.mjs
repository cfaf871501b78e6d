// The ESLint rule that holds the order of the layers in docs/architecture.md.
import { posix, relative, sep } from 'node:path';
import { root } from './setup.mjs';

/** A layer may import only from those before it. */
const ORDER = [
  'core/base',
  'core/formats',
  'core/shell',
  'core/matching',
  'core/secrets',
  'core/model',
  'core/calls',
  'profiles',
  'core/hazards',
  'core/agents',
  'core/witness',
  'core/usage',
  'core/narrow',
  'core/drift',
  'core/rules',
  'core/fixes',
  'core/protect',
  'core/audit',
  'core/reports',
  'workspace',
  'approval',
  'gate',
  'app',
];
const DOORS = ['cli', 'extension', 'relay', 'phone'];

/** The facts about agents that the hazards and the hook read. They stand apart from the parsers. */
const PROFILE_FILE =
  /^core\/agents\/(profiles|own-hook|tool-calls|clients\/table|[^/]+\/(profile|hook|gate-plugin))\.ts$/;

/** `path` is relative to src/. */
function layerOf(path) {
  if (PROFILE_FILE.test(path)) return 'profiles';
  return [...ORDER, ...DOORS].find((layer) => path.startsWith(`${layer}/`));
}

function whyNotLayer(from, to) {
  if (from === to || (from === 'cli' && to === 'relay')) return undefined;
  if (to === undefined) return 'That file is in no layer.';
  if (DOORS.includes(to)) return `${to} is a front door, which nothing else imports.`;
  if (DOORS.includes(from) || ORDER.indexOf(to) < ORDER.indexOf(from)) return undefined;
  return `${from} comes before ${to}, and may not import from it.`;
}

function whyNotPackage(path, name) {
  if (name === 'vscode' && !path.startsWith('extension/')) {
    return 'Only the extension knows the editor.';
  }
  // node:vm only puts a time limit on users' regexes.
  if (path.startsWith('core/') && name.startsWith('node:') && name !== 'node:vm') {
    return 'The core has no file system, process or network.';
  }
  return undefined;
}

/** Why the file at `path` may not import `name`, if it may not. */
function whyNot(path, name) {
  if (!name.startsWith('.')) return whyNotPackage(path, name);
  const from = layerOf(path);
  if (from === undefined) return 'This file is in no layer. See scripts/layers.mjs.';
  const imported = posix.join(posix.dirname(path), name);
  if (DOORS.includes(from) && imported === 'core/audit/auditor.ts') {
    return 'A front door runs no audit of its own. Call a use case in app/.';
  }
  return whyNotLayer(from, layerOf(imported));
}

export const layers = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const path = relative(`${root}/src`, context.filename).replaceAll(sep, '/');
    const check = ({ source }) => {
      const message = typeof source?.value === 'string' && whyNot(path, source.value);
      if (message) context.report({ node: source, message });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
