// The script that a hook, a status line or a helper runs is a source of its own.
import { memoize } from '../../base/memo.ts';
import { basename, join } from '../../base/paths.ts';
import { risks } from '../../base/risk.ts';
import { formatOf } from '../../formats/index.ts';
import type { Node } from '../../formats/tree.ts';
import type { Grant } from '../../model/grant.ts';
import type { Reading } from '../../model/reading.ts';
import { type Include, type Source, type SourceKind, inProject } from '../../model/source.ts';
import { invocationsOf } from '../../shell/invocations.ts';
import { quote } from '../../shell/quote.ts';
import { anchored } from './anchors.ts';
import { type Language, languageOfText, withoutComments } from './languages.ts';
import { type Started, importedBy, startedBy } from './started.ts';
import { summaryOf } from './summary.ts';

const TRIGGER = 'script';
/** Elsewhere, what a script imports is the project's own code, which changes all day. */
const IN_FOLDER_OF_HOOKS = /\/(\.\w+|hooks?)\//;

/** With no language, a script's first line tells it. */
const kindOf = memoize<SourceKind, Language | ''>((given) => {
  const languageOf = (text: string): Language => given || languageOfText(text);
  return {
    format: formatOf('code', (text) => summaryOf(isBinary(text) ? '' : text, languageOf(text))),
    onFault: 'tolerated',
    isScript: true,
    locations: () => [],
    read(root, reading) {
      const { source } = reading;
      readSummary(root, reading);
      if (source.snapshot) return;
      if (!excuseUnread(root, reading)) readCode(root, reading, languageOf(source.text));
    },
  };
});

const isBinary = (text: string): boolean => text.includes('\0');

function readSummary(root: Node, reading: Reading<unknown>): void {
  const code = root.get('code');
  reading.with({ stored: code?.string }).program(code, TRIGGER, basename(reading.source.path), {
    concern: { risk: 'low', reason: 'Runs by itself' },
    finePrint: code?.string,
  });

  for (const deed of root.get('does')?.items ?? []) {
    const risk = risks.find((each) => each === deed.get('risk')?.value) ?? 'high';
    const concern = { risk, reason: deed.get('reason')?.string ?? '' };
    reading.program(deed.get('text'), TRIGGER, undefined, { concern });
  }
}

/** No agent parses a script, so what would be a fault of its settings is only our blind spot. */
function excuseUnread(root: Node, reading: Reading<unknown>): boolean {
  const { text, trouble, problems } = reading.source;
  if (trouble?.outcome === 'dropped') return true;
  problems.length = 0;

  const unread = trouble?.outcome === undefined ? trouble?.message : undefined;
  const cause = isBinary(text) ? 'it is a compiled program' : unread;
  if (cause === undefined) return false;
  admit(cause, root, reading);
  return true;
}

function admit(cause: string, root: Node, reading: Reading<unknown>): void {
  const name = basename(reading.source.path);
  reading.notAudited(root.get('code') ?? root, `it runs by itself, and ${cause}`, name);
}

function readCode(root: Node, reading: Reading<unknown>, language: Language): void {
  const { source } = reading;
  const code = withoutComments(source.text.replaceAll('\r\n', '\n'), language);
  if (language === 'shell' && invocationsOf(anchored(code)).incomplete) {
    admit('cannot be parsed in full', root, reading);
  }

  const inOwnFolder = source.path.slice(source.folder?.length ?? 0);
  const further = [
    ...(language === 'shell' ? startedBy(code) : []),
    ...(IN_FOLDER_OF_HOOKS.test(inOwnFolder) ? importedBy(code, language) : []),
  ];
  source.includes.push(...further.flatMap((started) => includeOf(started, source)));
}

/** The scripts that a grant starts. */
export function scriptsOf(grant: Grant): Include[] {
  if (grant.role !== 'program' || grant.concern || grant.inline) return [];
  if (!/[./]/.test(grant.command)) return [];

  const folder = grant.unit?.get('cwd')?.string;
  const line = folder ? `cd ${quote(folder)}; ${grant.command}` : grant.command;
  return startedBy(line).flatMap((started) => includeOf(started, grant.source));
}

function includeOf({ path, anchor, language }: Started, source: Source): Include[] {
  const kind = kindOf(language ?? '');
  switch (anchor) {
    case 'file':
      return [{ path, kind, from: 'file' }];
    case 'plugin':
      return source.plugin ? [{ path: join(source.plugin.root, path), kind }] : [];
    case 'project':
      // The hook of a user or a plugin runs another file in each project.
      return inProject(source) && !source.plugin ? [{ path, kind }] : [];
    case undefined:
      return [{ path, kind }];
  }
}
