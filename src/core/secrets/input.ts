// Text that is fed to a command that stores or reads a secret: by a pipe, `<<<` or `<<`.
import { looksLikePassword } from './literals.ts';
import {
  type Secret,
  type Value,
  asSecret,
  beforeCommand,
  commandAfter,
  commandBefore,
  matchAt,
  valueAt,
} from './values.ts';

/** A command that takes all its input as a secret. */
export const TAKES_SECRET =
  /\bsudo(?: -\w+)* (?:-\w*S|--stdin)|--(?:with-(?:api-key|token)|[\w-]*(?:pass\w*|token|key|secret)-(?:stdin|fd))|\bsecrets? (?:set|put|create|add|versions)|(?:^|\s)(?:\w*passwd|kinit|cryptsetup|secret-tool|(?:go)?pass insert|env add|keyring set|encrypt_string|kubeseal|read(?: -\w+)* \w*(?:PASS|TOKEN|SECRET)\w*)(?:\s|\)|$)/;
/** A command or file that has to do with secrets. */
const ABOUT_SECRETS =
  /secret|passw|passphrase|token|credential|api[_-]?key|login|unlock|vault|\bauth\b|_pass|\bsu\b|\bbase64\b(?! -[dD-])/i;
/** A command that only looks for such a word. */
const FILTER = /^\s*(?:[ef]?grep|rg|sed|awk|jq)\s/;

/** What prints the text after it. In PowerShell, a string that starts a command prints itself. */
const PRINTER =
  /\b(?:(?:echo|printf|yes|Write-Output)(?: -[neE]+)* +|cat <<< *)|(?:^|^\w+\(|; ?)(?=["'])/g;
/** The pipe, with an encoder in it, or the redirection that takes what is printed. */
const OUTLET = /\|(?!\|)(?: *(?:base64|tr)\b[^|;&\n]{0,40}\|)?|>>?(?!&)/y;
const SPACES = / */y;
/** The format of `printf`, where it holds no text of its own. */
const FORMAT = /^(?:%s|\\+n|:)+$/;
const MAX_PRINTED = 4;

const HERE_STRING = /<<< */g;
const HERE_DOCUMENT = /(?<!<)<<-? ?[\\"']{0,4}(\w{1,40})[^\n]{0,300}\n/g;
const LINE = /[^\n]*/y;

function fedSecret(text: string, value: Value, receiver: string): Secret | undefined {
  if (FILTER.test(receiver) || FORMAT.test(value.text)) return undefined;
  if (TAKES_SECRET.test(receiver)) return asSecret(text, value);

  const isLikely = ABOUT_SECRETS.test(receiver) && looksLikePassword(value.text);
  // Of `NAME=value`, the name tells more than the receiver does.
  return isLikely && !/^[\w.-]+=./.test(value.text) ? asSecret(text, value, true) : undefined;
}

function addPrinted(secrets: Secret[], text: string, start: number): void {
  const values: Value[] = [];
  let at = start;
  while (values.length < MAX_PRINTED && !matchAt(OUTLET, text, at)) {
    const value = valueAt(text, at);
    if (value.next === at) return;
    values.push(value);
    at = value.next + (matchAt(SPACES, text, value.next)?.length ?? 0);
  }

  const outlet = matchAt(OUTLET, text, at);
  if (!outlet) return;
  const receiver = commandAfter(text, at + outlet.length);
  secrets.push(...values.flatMap((value) => fedSecret(text, value, receiver) ?? []));
}

/** Line by line up to the delimiter. Returns where it stopped. */
function addDocument(secrets: Secret[], text: string, match: RegExpExecArray): number {
  const receiver = commandBefore(text, match.index) + match[0];
  let start = match.index + match[0].length;
  if (!TAKES_SECRET.test(receiver) && !ABOUT_SECRETS.test(receiver)) return start;

  while (start < text.length) {
    const line = matchAt(LINE, text, start) ?? '';
    if (line.trim().replace(/["')]{1,4}$/, '') === match[1]) break;

    const literal = beforeCommand(line);
    const next = start + line.length + 1;
    const value = { start, end: start + literal.length, text: literal, isQuoted: true, next };
    const secret = fedSecret(text, value, receiver);
    if (secret) secrets.push(secret);
    start = next;
    // What follows the password goes to the command that sudo runs, and must stay in sight.
    if (/\bsudo .*(?:-\w*S|--stdin)/.test(receiver)) break;
  }
  return start;
}

export function addFedSecrets(secrets: Secret[], text: string): void {
  if (!/[|>]|<</.test(text)) return;

  for (const { 0: printer, index } of text.matchAll(PRINTER)) {
    addPrinted(secrets, text, index + printer.length);
  }

  for (const { 0: arrows, index } of text.matchAll(HERE_STRING)) {
    const value = valueAt(text, index + arrows.length);
    const receiver = commandBefore(text, index) + commandAfter(text, value.next);
    const secret = fedSecret(text, value, receiver);
    if (secret) secrets.push(secret);
  }

  let readUpTo = 0;
  for (const match of text.matchAll(HERE_DOCUMENT)) {
    if (match.index >= readUpTo) readUpTo = addDocument(secrets, text, match);
  }
}
