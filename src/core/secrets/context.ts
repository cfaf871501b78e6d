// A word that looks like a password, in a command that has to do with credentials. This is what
// catches the programs that no table knows, and it is never sure enough for a finding.
import { once } from '../base/memo.ts';
import { TAKES_SECRET } from './input.ts';
import { isLiteral, looksLikePassword } from './literals.ts';
import {
  GAP,
  type Secret,
  asSecret,
  commandAfter,
  commandBefore,
  followsRunner,
  isMention,
  valueAt,
} from './values.ts';

/** A word after which a credential may follow in the same command. */
const TOPIC =
  /(?:passw(?:or)?d|passphrase|secrets?|token|credentials?|api[_-]?key|\b(?:log-?in|sign-?in|o?auth|authenticate|authorization|unlock|unseal|otp|user(?:name)?|cert|jwt|encrypt\w*|upwd|config))(?![a-z])/gi;
const WORD = /[^\s"'`\\:=,;()[\]{}<>|&]+/g;
/** `-p`, `-P`, `/p` or `/rp`, which is as often a port, a project or a path. */
const SHORT_FLAG = String.raw`[\s"'](?:-[pP]|/r?[pP])(?::|${GAP})`;
const USER_FLAG = /\s(?:-[uU]|\/r?u|--user(?:name)?)[ =:]/;
/** Programs whose `-p` and `-u` mean something else. */
const OTHER_MEANING =
  /\b(?:mkdir|cp|ps|ssh|scp|rsync|diff|git|cargo|tsc|pytest|claude|compose|run|psql|mysql\w*|journalctl|install|lsof)\b/;
/** A name made of words, such as `OAuth2Client`, `s3-bucket`, a commit or `pkg@1.2`. */
const IDENTIFIER =
  /^(?:[A-Z]{0,3}[a-z]{2,}|[A-Z]{1,5})\d{1,3}(?:[A-Z][a-z]{2,})+$|^[a-z\d]*(?:[_.-]+[a-z\d]+)+\.?$|^[A-Z\d]*(?:[_.-]+[A-Z\d]+)+$|^[\da-f]+$|@(?:[\d^~.]+|latest|[\w-]+\.[\w.-]+)$/;
const CONTINUED_LINE = /--[\w-]{1,60} •••\n[ \t]+(\S{1,100})/g;
const PIPE = /(?<!\|)\|(?!\|)/g;

const shortFlag = once(() => new RegExp(SHORT_FLAG, 'g'));

function standsOut(word: string): boolean {
  if (word.length < 8 || word.length > 100 || /^[$@#.]|[/*]/.test(word)) return false;
  if (!/[A-Za-z].*[A-Za-z].*[A-Za-z]/.test(word)) return false;
  return looksLikePassword(word) && !IDENTIFIER.test(word) && isLiteral(word);
}

function addStandingOut(secrets: Secret[], part: string, offset: number): void {
  for (const { 0: word, index } of part.matchAll(WORD)) {
    if (!standsOut(word) || followsRunner(part.slice(0, index))) continue;
    // A variable, or a function that is called.
    if (part.endsWith('${', index) || part[index + word.length] === '(') continue;
    secrets.push({ start: offset + index, end: offset + index + word.length, isDoubtful: true });
  }
}

function addAfterTopics(secrets: Secret[], text: string): void {
  TOPIC.lastIndex = 0;
  for (let match = TOPIC.exec(text); match; match = TOPIC.exec(text)) {
    const command = commandAfter(text, match.index);
    const [restOfWord = ''] = command.split(/[\s"'(:=]/, 1);
    const before = commandBefore(text, match.index);
    const isInPath = restOfWord.includes('/') || /[\w.~]\/[\w.-]*$/.test(before.slice(-40));
    TOPIC.lastIndex = Math.max(TOPIC.lastIndex, match.index + restOfWord.length);
    if (isInPath || isMention(before)) continue;

    addStandingOut(secrets, command.slice(restOfWord.length), match.index + restOfWord.length);
    TOPIC.lastIndex = Math.max(TOPIC.lastIndex, match.index + command.length);
  }
}

function addAfterShortFlags(secrets: Secret[], text: string): void {
  for (const { 0: flag, index } of text.matchAll(shortFlag())) {
    const before = commandBefore(text, index);
    if (OTHER_MEANING.test(before)) continue;

    const value = valueAt(text, index + flag.length);
    // A property of a build, as in `/p:Platform=x64`.
    if (/^\w+=\w/.test(value.text)) continue;

    const followsUser = USER_FLAG.test(before) && /^[^\s/:-][^\s/:]*$/.test(value.text);
    const secret = (followsUser || standsOut(value.text)) && asSecret(text, value, true);
    if (secret) secrets.push(secret);
  }
}

/** Whatever prints it, as in `(echo A; echo A) | passwd`. */
function addBeforePipes(secrets: Secret[], text: string): void {
  let partStart = 0;
  for (const { index } of text.matchAll(PIPE)) {
    if (TAKES_SECRET.test(commandAfter(text, index + 1))) {
      const part = text.slice(Math.max(partStart, index - 200), index);
      const printed = part.split(/\n|&&/).at(-1) ?? '';
      addStandingOut(secrets, printed, index - printed.length);
    }
    partStart = index;
  }
}

/** An older baseline has hidden the backslash that continues a line, and not what follows. */
function addOnContinuedLines(secrets: Secret[], text: string): void {
  for (const { 0: lead, 1: word = '', index } of text.matchAll(CONTINUED_LINE)) {
    addStandingOut(secrets, word, index + lead.length - word.length);
  }
}

export function addSecretsInContext(secrets: Secret[], text: string): void {
  if (/[-/]r?[pP]\b/.test(text)) addAfterShortFlags(secrets, text);
  // Without a digit or a symbol, hardly a word stands out.
  if (!/[\d!@#%^]/.test(text)) return;

  addAfterTopics(secrets, text);
  if (text.includes('•••\n')) addOnContinuedLines(secrets, text);
  if (text.includes('|')) addBeforePipes(secrets, text);
}
