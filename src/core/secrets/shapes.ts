// Secrets that their own shape, or the punctuation around them, gives away.
import { once } from '../base/memo.ts';
import { isLiteral } from './literals.ts';
import { isSecretName } from './names.ts';
import { QUOTES, type Secret, beforeCommand } from './values.ts';

/** A program, and one of its flags later in the same command. */
const after = (program: string, flag: string): string =>
  String.raw`\b(?:${program})\b[^|;&]{0,500}?[\s"'](?:${flag})`;
/** What leads from a flag to its value. */
const TO_VALUE = String.raw`(?: \\\n\s*|[ =]|[\\"']{1,16}, ?)?${QUOTES}`;
const USER_FLAG =
  after('curl|wget|xh|https?(?= )', '-[sSLfkiv]*u|--(?:proxy-)?user|-U|-a') + TO_VALUE;

/** Each pattern marks the secret with a group. */
const SHAPES = [
  // A token that its prefix gives away: ghp_…, sk-…, AKIA…, or a JWT.
  String.raw`\b((?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_(?=[A-Za-z\d]{30})|hf_|pypi-|sk-(?=[\w-]{0,200}\d)|[sr]k_(?:live|test)_|sbp_|ntn_|figd_|lin_api_|ctx7sk-|tvly-|dop_v1_|AIza)[\w-]{16,}|(?:AKIA|ASIA)[A-Z\d]{16}|eyJ[\w-]{8,1000}\.[\w-]{8,}\.[\w-]*)`,
  // A private key in PEM.
  String.raw`(-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=\\-]*)`,
  // https://user:SECRET@host
  String.raw`:(?:\\?/){2}[^\s/:@"']*:(?!\d+/)([^\s"']{1,200})@`,
  // domain:user:SECRET@host, in a rule for fetching.
  String.raw`\bdomain:[\w.-]{1,60}:([^\s@]{1,200})@`,
  // https://SECRET@host
  String.raw`https?://([\w-]{16,}|(?=[^@]{0,15}\d)[\w!#.-]{10,15})@`,
  // 'Cookie: SECRET'
  String.raw`["'][Cc]ookie:\s*([^"']+)`,
  // Bearer SECRET, or Authorization: Basic SECRET
  String.raw`\b(?:Bearer|Authorization: *(?:Basic|[Tt]oken)) +([\w.~+/=-]{8,})`,
  // curl -b name=SECRET
  String.raw`${after('curl', '-b')} ["']?([^\s"']*=[^"']*?)(?:["']|\s|$)`,
  // The secret part of a Slack, Discord or Telegram URL.
  String.raw`hooks\.slack\.com/services/([\w/]{20,})|/api/webhooks/\d+/([\w-]{20,})|/bot\d+:([\w-]+)`,
  // apiKeyHelper: echo SECRET
  String.raw`\bapiKeyHelper: (?:echo|printf) (?:-n )?(?:"([^"]*)"|'([^']*)'|([^\s"'&;|)]+))(?![^\s:]| *\|)`,
  // Authorization: AnyScheme SECRET. An older baseline has hidden only the scheme.
  String.raw`\bAuthorization: *(?![Bb]earer|[Bb]asic|[Tt]oken)([\w•-]{2,30} +[^\s"'\\$]+)(?=[\\"'])`,
  // curl -u user:SECRET
  String.raw`${USER_FLAG}[^\s:"']{0,200}:([^\s"')]+)`,
  // curl -u SECRET:
  String.raw`${USER_FLAG}([^\s:"'\\]{8,200}):(?![^\s"')\\])`,
  // --auth user:SECRET
  String.raw`\s--?(?:basic-auth|auth|creds|login|userpass)${TO_VALUE}[\w.@-]{1,80}:(?!//)([^\s"')]+)`,
  // smbclient -U user%SECRET, or lftp -u user,SECRET
  String.raw`${after('smb\\w+|rpcclient|lftp', '-[Uu]|--user')}${TO_VALUE}[^\s%,"']{1,80}[%,]([^\s"')]+)`,
  // sqlplus user/SECRET@db
  String.raw`(?:\b(?:sqlplus|sqlldr|sqlcl|expdp|impdp|rman)(?: +(?:-\w+|target)){0,4} +(?:userid=)?${QUOTES}|:oracle:\w+:)\w{1,80}/\\?"?([^\s"')]{1,200}(?=@)|[^\s@"')]+)`,
  // user:SECRET@tcp(host)
  String.raw`\w:([^\s:"']{1,200})@(?:tcp|unix)\(`,
  // openssl -passin pass:SECRET
  String.raw`\s--?[\w-]{0,12}pass(?:in|out|word)? ${QUOTES}pass:(?:"([^"]*)"|'([^']*)'|([^\s"'&;|)]+))`,
];

/** Some sign that one of the shapes may match. Most texts are ruled out by this one test. */
const HINT =
  /@|\s-[\w-]*(?:auth|creds|login|pass|user)|[\s"']-[sSLfkiv]*[uUab]|Bearer|Authorization|apiKeyHelper|ookie:|BEGIN|[\w-]{20}|eyJ|hooks|\/bot|sqlplus|sqlldr|sqlcl|pdp |rman /;
/** '--name=SECRET WITH SPACES' */
const QUOTED_FLAG = /(?<!\S)'--([\w-]{4,60})=([^']*)'/g;

/** `curl -u KEY:`, with a key so short that it may be a user who has no password. */
const SHORT_KEY = String.raw`${USER_FLAG}([^\s:"'\\]{1,7}):(?![^\s"')\\])`;
const COMMON_USER = /^(?:admin|root|user|guest|test|me|api|git|default|elastic)$/i;

const shortKey = once(() => new RegExp(SHORT_KEY, 'dg'));
const patterns = once(() => SHAPES.map((source) => new RegExp(source, 'dg')));

function addMatches(secrets: Secret[], pattern: RegExp, text: string): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [start, end] = match.indices?.slice(1).find(Boolean) ?? [0, 0];
    const secret = beforeCommand(text.slice(start, end));
    if (isLiteral(secret)) secrets.push({ start, end: start + secret.length });
  }
}

function addShortKeys(secrets: Secret[], text: string): void {
  const keys: Secret[] = [];
  addMatches(keys, shortKey(), text);
  for (const key of keys) {
    if (!COMMON_USER.test(text.slice(key.start, key.end))) {
      secrets.push({ ...key, isDoubtful: true });
    }
  }
}

function addQuotedFlags(secrets: Secret[], text: string): void {
  for (const { 0: word, 1: name = '', 2: value = '', index } of text.matchAll(QUOTED_FLAG)) {
    if (!/\s/.test(value) || !isSecretName(name, value) || !isLiteral(value)) continue;
    const end = index + word.length - 1;
    secrets.push({ start: end - value.length, end });
  }
}

export function addShapedSecrets(secrets: Secret[], text: string): void {
  if (text.includes("'--")) addQuotedFlags(secrets, text);
  if (!HINT.test(text)) return;
  for (const pattern of patterns()) addMatches(secrets, pattern, text);
  addShortKeys(secrets, text);
}
