// A script as a small tree, which is all that a baseline stores of it: a digest of its code, and
// each harmful thing that it does.
import { digest } from '../../base/digest.ts';
import { worstFirst } from '../../base/risk.ts';
import { clip } from '../../base/wording.ts';
import { Lines } from '../../formats/lines.ts';
import { Node, type Parsed, type Span } from '../../formats/tree.ts';
import { hideSecrets } from '../../secrets/mask.ts';
import { codeDeeds } from './code-deeds.ts';
import { type Language, withoutComments } from './languages.ts';
import { type Deed, shellDeeds } from './shell-deeds.ts';

const SHOWN_LENGTH = 120;
const MAX_DEEDS = 500;
/** The comments that decide what runs: the interpreter, and a Python script's own dependencies. */
const TELLING_COMMENT = /^#!.*|^# \/\/\/ script\n(?:#.*\n)*?# \/\/\//gm;

export function summaryOf(saved: string, language: Language): Parsed {
  const text = saved.replaceAll('\r\n', '\n');
  const code = withoutComments(text, language);
  const firstLine = { start: 0, end: text.search(/[\r\n]|$/) };
  const root = new Node('object', { start: 0, end: saved.length });
  setText(root, 'code', digestOf(text, code, language), firstLine);

  const list = root.set('does', firstLine, new Node('array', root.span));
  for (const { span: found, risk, reason } of worstOfEach(deedsOf(code, language))) {
    const written = code.slice(found.start, found.end).replace(/\\?\n/g, ' ');
    const shown = clip(hideSecrets(written).replace(/\s+/g, ' '), SHOWN_LENGTH);
    const span = asSaved(found, text, saved);
    const deed = list.push(new Node('object', span));
    setText(deed, 'text', shown, span);
    setText(deed, 'risk', risk, span);
    setText(deed, 'reason', reason, span);
  }
  return { root };
}

/** Where a span of the text with LF lies in the same text with CRLF. */
function asSaved(span: Span, text: string, saved: string): Span {
  if (text.length === saved.length) return span;
  const [from, to] = [new Lines(text), new Lines(saved)];
  return { start: to.offsetOf(from.at(span.start)), end: to.offsetOf(from.at(span.end)) };
}

function setText(table: Node, key: string, text: string, span: Span): void {
  table.set(key, span, new Node('scalar', span, text));
}

function digestOf(text: string, code: string, language: Language): string {
  const lines = [...(text.match(TELLING_COMMENT) ?? []), code].join('\n').split('\n');
  const trimmed = lines.map((line) => (language === 'python' ? line.trimEnd() : line.trim()));
  return digest(trimmed.filter(Boolean).join('\n'));
}

function deedsOf(code: string, language: Language): Deed[] {
  if (language === 'shell') return shellDeeds(code);
  if (language !== 'windows') return codeDeeds(code, language);

  // Our reader of PowerShell and cmd takes one line at a time.
  return [...code.matchAll(/\S.*\S/g)].flatMap(({ 0: line, index }) =>
    shellDeeds(line).map((deed) => ({ ...deed, span: { start: index, end: index + line.length } })),
  );
}

/** Leaves out each that lies within another which is at least as bad. */
function worstOfEach(deeds: Deed[]): Deed[] {
  const kept: Deed[] = [];
  const lengthOf = ({ span }: Deed): number => span.end - span.start;
  deeds.sort((a, b) => worstFirst(a, b) || lengthOf(b) - lengthOf(a));
  for (const deed of deeds.slice(0, MAX_DEEDS)) {
    const { start, end } = deed.span;
    if (!kept.some(({ span }) => span.start <= start && end <= span.end)) kept.push(deed);
  }
  return kept.sort((a, b) => a.span.start - b.span.start);
}
