// A literal beside the name of a secret, in any language. What links the two says how sure that is.
import { once } from '../base/memo.ts';
import { isExpression, isLocation, looksLikePassword } from './literals.ts';
import { NAME_STEM, hintsAtSecret, isLikelySecret, isSecretName, strengthOf } from './names.ts';
import {
  GAP,
  QUOTES,
  type Secret,
  type Value,
  asSecret,
  commandBefore,
  isMention,
  matchAt,
  valueAt,
} from './values.ts';

interface Pair {
  name: string;
  value: Value;
  /** What stands before the name in its command. */
  before: string;
  /** The few characters after the value. */
  after: string;
}

type Verdict = 'secret' | 'doubtful' | undefined;

interface Link {
  /** What stands between the name and the value. */
  between: string;
  judge: (pair: Pair) => Verdict;
}

/** The word before the credential in an `Authorization` header. */
const SCHEME = /(?:Bearer|Basic|Token) +/iy;
/** The name opens a header: `-H Name` or `"Name`. */
const OPENS_HEADER = /(?:["']|-H\s*|--header[ =])$/;
/** The name opens a line, as in YAML or an INI file. */
const OPENS_LINE = /^[\s+-]*[\w.]*$/;
/** A command whose next argument names what it sets. */
const SETTER =
  /(?:\b(?:config(?:ure)?|secrets?|env|variables?|vars)[ :](?:set|add|put)|\bgit config|\bsetx|\bsetenv|\bset -[a-zA-Z]+|\bENV|\bSet-Item|\s--arg|[\s"']-H|--headers?|\b(?:login|connect) \S+)(?:["',\\ ]+--?[\w-]+){0,4}["',\\ ]+(?:\S*[:./])?$/;
/** `docker run -e NAME` hands on a variable, and takes no value for it. */
const HANDS_ON = /\b(?:docker|podman|nerdctl)\b.*[\s"'](?:-e|--env)["',\\ =]+$/;
/** An image with an owner or a tag: `ghcr.io/acme/app:v1` or `postgres:16`. */
const IMAGE = /^[a-z][a-z\d.-]*[/:][a-z\d._/:@*-]+$/;
/** A function that takes something other than the secret itself. */
const GETTER = /^(?:get|has|is|read|load|fetch|find|require|delete|remove|missing|invalid)/i;
/** What follows a name in a declaration or a sentence. */
const PLAIN_WORD =
  /^(?:str(?:ing)?|text|int|number|bool(?:ean)?|bytes|any|unknown|undefined|nil|await|new|required|read|write|inherit|include|omit)\W*$/i;

const isPhrase = (text: string): boolean => /^[\s,:;+)]|^(?:\S+ +){2}\S|[:?] ?$/.test(text);

/** The syntax leaves no doubt that the value belongs to the name. */
function bound({ name, value }: Pair): Verdict {
  if (isSecretName(name, value.text)) {
    const mayBeLabel = strengthOf(name) === 'weak' && /^[a-z]+(?:-[a-z]+)+$/.test(value.text);
    return mayBeLabel ? 'doubtful' : 'secret';
  }
  if (isLikelySecret(name) && !isLocation(value.text) && !value.text.startsWith('%')) {
    return 'doubtful';
  }
  return looksLikePassword(value.text) ? 'doubtful' : undefined;
}

/** The two may be mere neighbours, so the value must look the part. */
function nearby({ value, before }: Pair): Verdict {
  return looksLikePassword(value.text) && !isMention(before) ? 'doubtful' : undefined;
}

/** In code, a string is a literal, but may as well be a label or a message. */
function inCode(pair: Pair): Verdict {
  const { name, value } = pair;
  if (!value.isQuoted) return nearby(pair);
  if (looksLikePassword(value.text)) return bound(pair);
  const isSure = strengthOf(name) === 'strong' || isLikelySecret(name);
  if (!isSure || isLocation(value.text)) return undefined;
  if (/^[\s,:;+)]/.test(value.text)) return undefined;
  if (isPhrase(value.text)) return /pass/i.test(name) ? 'doubtful' : undefined;
  return 'doubtful';
}

/** A bare value, in a header or on a line of a settings file, or else one in code. */
function setting(pair: Pair): Verdict {
  const { name, value, before, after } = pair;
  if (value.isQuoted) return inCode(pair);
  if (isExpression(value.text) || PLAIN_WORD.test(value.text)) return undefined;

  const fillsLine = OPENS_LINE.test(before) && /^(?:[\r\n]|$| +#)/.test(after);
  const isListed = value.text.endsWith(',');
  if (fillsLine && !isListed && strengthOf(name) === 'strong') return 'doubtful';
  return nearby(pair);
}

function afterColon(pair: Pair): Verdict {
  if (pair.name.startsWith('-') || pair.before.endsWith(' /')) return bound(pair);
  // What a test prints.
  if (/^pass$/i.test(pair.name) && !pair.value.isQuoted) return nearby(pair);
  const isHeader =
    !pair.value.isQuoted && (OPENS_HEADER.test(pair.before) || /^X-/.test(pair.name));
  return isHeader ? bound(pair) : setting(pair);
}

/** `"name": "value"`, as in JSON. */
function member(pair: Pair): Verdict {
  return pair.value.isQuoted ? bound(pair) : nearby(pair);
}

function callArgument(pair: Pair): Verdict {
  if (!pair.value.isQuoted) return undefined;
  return GETTER.test(pair.name) ? nearby(pair) : inCode(pair);
}

function nextArgument(pair: Pair): Verdict {
  const { name, value, before } = pair;
  if (!value.isQuoted && /^[-<>]/.test(value.text)) return undefined;
  if (name.startsWith('-') || /\w \/$/.test(before)) return bound(pair);
  if (SETTER.test(before)) return bound(pair);
  if (IMAGE.test(value.text) && HANDS_ON.test(before)) return undefined;
  // The rest of a path or of a pattern.
  if (/[/*]$/.test(before)) return undefined;

  // A subcommand such as `add-authtoken`.
  if (/^(?:add|set)-/.test(name)) return bound(pair);

  const isSql = /^password$/i.test(name) && /\b(?:user|role|login)\b/i.test(before);
  if (isSql && value.isQuoted && !isPhrase(value.text)) return bound(pair);

  const isFirstOfCall = /\([\\"'#]+$/.test(before);
  if (isFirstOfCall && value.isQuoted && !isSecretName(value.text)) return inCode(pair);
  // "key", "auth" and "session" are common words.
  const isCommonWord = /^(?:key|session|auth|pass|secrets|signature|sig)$/.test(name);
  return isCommonWord ? undefined : nearby(pair);
}

const END_OF_NAME = String.raw`${QUOTES}[\]}]?`;
const OPERATOR = String.raw`(?:[!=]==?|=>|[:?+]?=|<-|\|\||\?\?)`;

/** A function that hashes or wraps the literal that it is given. */
const WRAPPER = String.raw`(?:(?:crypt|md5|MD5|sha\d{0,3}|hash\w{0,20}|PASSWORD|SecretStr)\((?=[\\"']))?`;

/** The first that fits counts. */
const LINKS: Link[] = [
  // NAME=value
  { between: '=(?![=>])', judge: bound },
  // ${NAME:-value}
  { between: String.raw`:[-=](?=[^\s}]{1,200}\})`, judge: bound },
  // name: str = 'value'
  { between: String.raw`: ?&?[A-Za-z•]{3,9} = `, judge: inCode },
  // name = 'value', and a['name'] = 'value'
  {
    between: String.raw`${END_OF_NAME}[ \t]{0,40}${OPERATOR}[ \t]{0,40}${WRAPPER}`,
    judge: assigned,
  },
  // "name": "value"
  { between: String.raw`[\\"']{1,16}\s{0,40}:\s{0,40}`, judge: member },
  // name: |, with the value on the next line
  { between: String.raw`: [|>][+-]?\r?\n[ \t]{1,40}`, judge: bound },
  // Name: value
  { between: String.raw` ?:(?!:)[ \t]{0,40}`, judge: afterColon },
  // setName('value')
  { between: String.raw`\(\s{0,40}`, judge: callArgument },
  // <name>value</name>
  { between: String.raw`>(?=[^<\s]{1,200}</)`, judge: bound },
  // --name NAME --value value, and {"name": "NAME", "value": "value"}
  {
    between: String.raw`${QUOTES}[\s,]{1,40}${QUOTES}-{0,2}(?:Parameter)?[Vv]alue(?:${QUOTES}[=:] ?| )`,
    judge: bound,
  },
  // --name value, NAME 'value', and ('name', 'value')
  { between: GAP, judge: nextArgument },
];

function assigned(pair: Pair): Verdict {
  return pair.before.endsWith('$env:') ? bound(pair) : setting(pair);
}

const links = once(() =>
  LINKS.map(({ between, judge }) => ({ pattern: new RegExp(between, 'y'), judge })),
);

/** Where a bare value ends in markup or in `${…}`, and what follows it there. */
const CLOSING = /<\/.*|\}(?<=^[^{]*\})\}*,?$/;

/** One word in backticks: a string of JavaScript, or else a command. */
const TEMPLATE = /\\?`([\w!@#%^+-]{1,200})\\?`/dy;

/** Whether the word, or the code around it, is not what a shell's substitution would have. */
function isString(word: string, before: string, after: string): boolean {
  if (word.length >= 6 && /[\d!@#%^]/.test(word)) return true;
  if (before === ': ') return /^ ?[,}]/.test(after);
  // A shell has a space after `=` only in a test, such as `[ $A = b ]`.
  return before === '= ' && after !== ' ]';
}

function templateAt(text: string, index: number): Value | undefined {
  TEMPLATE.lastIndex = index;
  const span = TEMPLATE.exec(text)?.indices?.[1];
  if (!span) return undefined;
  const [start, end] = span;
  const word = text.slice(start, end);
  const next = TEMPLATE.lastIndex;
  if (!isString(word, text.slice(index - 2, index), text.slice(next, next + 2))) return undefined;
  return { start, end, text: word, isQuoted: true, next };
}

function valueAfter(text: string, index: number): Value {
  const first = templateAt(text, index) ?? valueAt(text, index);
  if (first.isQuoted) return first;

  const scheme = matchAt(SCHEME, text, first.start);
  if (scheme) return valueAt(text, first.start + scheme.length);
  // In a shell, these characters belong to the word.
  if (/\w=/.test(text.slice(index - 2, index))) return first;

  const bare = first.text.replace(CLOSING, '');
  return { ...first, text: bare, end: first.start + bare.length };
}

function secretAfter(text: string, name: string, index: number): Secret | undefined {
  const nameEnd = index + name.length;
  for (const { pattern, judge } of links()) {
    const between = matchAt(pattern, text, nameEnd);
    if (between === undefined) continue;

    const value = valueAfter(text, nameEnd + between.length);
    const before = commandBefore(text, index);
    const verdict = judge({ name, value, before, after: text.slice(value.next, value.next + 4) });
    return verdict && asSecret(text, value, verdict === 'doubtful');
  }
  return undefined;
}

const WORD = /(?<![\w-])[\w-]{2,80}(?![\w-])/g;

export function addNamedSecrets(secrets: Secret[], text: string): void {
  if (!NAME_STEM.test(text)) return;

  let hiddenUpTo = 0;
  for (const { 0: name, index } of text.matchAll(WORD)) {
    if (index < hiddenUpTo || !NAME_STEM.test(name)) continue;
    if (!strengthOf(name) && !hintsAtSecret(name)) continue;

    const secret = secretAfter(text, name, index);
    if (!secret) continue;
    secrets.push(secret);
    hiddenUpTo = secret.end;
  }
}
