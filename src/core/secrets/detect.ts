import { once } from '../base/memo.ts';
import type { Span } from '../formats/tree.ts';

/**
 * A name, in snake case, that ends in a word for a secret or starts with one: `db_password`,
 * `token_github`, but not `token_file`.
 */
const STRONG_NAME =
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|cookie|apikey|authorization|sshpass|(?:api|access|secret|private|license|signing|encryption|master|deploy)_key|_(?:pass|pwd?))(?:_(?:value|id|base|\d+))?$|^(?:token|secret|password)_(?!(?:file|path|url|uri|name|type|limit|count|length|env|dir|stdin|endpoint|ttl|expir\w+)$)/;
/**
 * These name a secret only if the value looks the part: `PROJECT_KEY=ENG` and `--auth azcli` are
 * none.
 */
const WEAK_NAME = /(?:^|_)(?:key|pass|pat|auth|sig|signature|bearer|jwt|dsn|session|sid)$/;
/** A word that makes the name harmless: `public_key`, `max_token`, `use_auth`. */
const NOT_SECRET =
  /(?:^|_)(?:public|publishable|sort|primary|cache|partition|foreign|no|use|max|with)_/;
/** A value that is fetched from elsewhere: `${A}`, `$(a)`, `$A`, `{{ a }}`, `%A%` or `op://a`. */
const REFERENCE =
  /^(?:(?:bearer|basic|token)\s+)?(?:\$[{(]|\$[a-z_][\w:]*$|\{\{?\s*(?:env|file)?[:.\s\w]|%\w+%|op:\/\/|`)/i;
/**
 * A value that is no secret: nothing, a switch, a small number, `xxx`, `<token>`, a path or
 * `your-key-here`.
 */
const PLACEHOLDER =
  /^(?:(?:bearer|basic|token)\s*)?(?:|true|false|none|null|yes|no|on|off|oauth2?|\d{1,4}|[*.•…x]+|<.*>|\[.*\]|@[\w-]*[./][\w./-]*|(?:~|\.{0,2})\/[\w./-]*|[\w./-]+\.(?:json|pem|txt|ya?ml|key)|(?:.*[_ -])?(?:your|here|placeholder|changeme|redacted|replace|dummy|todo)(?:[_ -].*)?)$/i;

/**
 * Of a bare value, only this much is looked at before it is known to be a secret. Else `a=b=c=…`
 * would take quadratic time.
 */
const GLANCE = 256;
/**
 * One shell word, in a group that is named for its quotes. Within single quotes, a quote is spelt
 * '\''.
 */
const VALUE = String.raw`(?:\\?"(?<double>[^"]*?)\\?"|'\\''(?<inner>[^']+)'\\''|'(?<single>[^']*(?:'\\''[^']*){0,20})'|(?<bare>[^\s"'&;|)]{1,${GLANCE}}))`;
/** A program, and one of its flags later in the same command. */
const after = (program: string, flag: string): string =>
  String.raw`\b(?:${program})\b[^|;&]{0,500}?\s'?(?:${flag})`;

/**
 * Each pattern marks the secret with a group. Where it has a group `name`, that must be a name for
 * a secret.
 */
const SOURCES = {
  // A token that its prefix gives away: ghp_…, sk-…, AKIA…, or a JWT.
  vendorToken: String.raw`\b(?<bare>(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_(?=[A-Za-z\d]{30})|hf_|pypi-|sk-(?=[\w-]{0,200}\d)|[sr]k_(?:live|test)_|sbp_|ntn_|figd_|lin_api_|ctx7sk-|tvly-|dop_v1_|AIza)[\w-]{16,}|(?:AKIA|ASIA)[A-Z\d]{16}|eyJ[\w-]{8,1000}\.[\w-]{8,}\.[\w-]*)`,
  // A private key in PEM.
  privateKey: String.raw`(?<bare>-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=\\-]*)`,
  // https://user:SECRET@host
  urlPassword: String.raw`:(?:\\?/){2}[^\s/:@"']*:(?!\d+/)(?<bare>[^\s"']{1,200})@`,
  // domain:user:SECRET@host, in a rule for fetching.
  domainPassword: String.raw`\bdomain:[\w.-]{1,60}:(?<bare>[^\s@]{1,200})@`,
  // apiKeyHelper: echo SECRET
  keyHelper: String.raw`\bapiKeyHelper: (?:echo|printf) (?:-n )?${VALUE}(?![^\s:]| *\|)`,
  // https://SECRET@host
  urlToken: String.raw`https?://(?<bare>[\w-]{16,})@`,
  // NAME=SECRET, or $env:NAME = SECRET
  assignment: String.raw`(?<![\w-])(?<name>[\w-]{2,60})(?:=|(?<=\$env:\w+) = )(?=${VALUE})`,
  // --name SECRET, also where a rule spells the space as a regex.
  flagValue: String.raw`(?<![\w-])--?(?<name>[\w-]{4,60})(?:\\{0,2}\s+|\\{1,2}s\+?)(?!-)${VALUE}`,
  // '--name=SECRET WITH SPACES'
  quotedFlag: String.raw`(?<!\S)'--(?<name>[\w-]{4,60})=(?<single>[^']*\s[^']*)'`,
  // "name": "SECRET"
  jsonMember: String.raw`(?<![\w-])(?<name>[\w-]{2,60})\\?["']\s*:\s*\\?["'](?<bare>[^"'\\]+)`,
  // -H 'Name: SECRET'
  header: String.raw`(?:["']|-H\s*|--header[ =])(?<name>[\w-]{2,60}):\s*(?:(?:Bearer|Basic|Token|token)\s+)?(?<bare>[^\s"')]+)`,
  // 'Cookie: SECRET'
  cookieHeader: String.raw`["'][Cc]ookie:\s*(?<bare>[^"']+)`,
  // Bearer SECRET, or Authorization: Basic SECRET
  authorization: String.raw`\b(?:Bearer|Authorization: *(?:Basic|[Tt]oken)) +(?<bare>[\w.~+/=-]{8,})`,
  // curl -u user:SECRET
  userFlag: String.raw`${after('curl|wget|https?(?= )', '-u|--user|-a')}[ =]?["']?[^\s:"']*:(?<bare>[^\s"')]+)`,
  // curl -b name=SECRET
  cookieFlag: String.raw`${after('curl', '-b')} ["']?(?<bare>[^\s"']*=[^"']*?)(?:["']|\s|$)`,
  // mysql -pSECRET
  joinedPassword: `${after('mysql\\w*|mariadb', '-p')}${VALUE}`,
  // docker login -p SECRET
  passwordFlag: String.raw`${after('sshpass|(?:docker|podman|az) login|mongo\\w*', '-p')}\s*${VALUE}`,
  // redis-cli -a SECRET, sqlcmd -P SECRET, gh secret set -b SECRET, vault login SECRET
  otherLogins: String.raw`(?:${after('redis-cli', '-a')}|${after('sqlcmd', '-P')}|${after('gh secret set', '-b|--body')}|\bvault login)\s+(?!-)${VALUE}`,
  // openssl -passin pass:SECRET
  opensslPassword: String.raw`\s-pass(?:in|out)? pass:${VALUE}`,
  // echo SECRET | sudo -S, or into --password-stdin
  pipedPassword: String.raw`\b(?:echo|printf) (?:-n )?${VALUE} *\| *(?:sudo -\w*S|[^|;&]{0,200}--(?:password-stdin|with-token))`,
  // npm config set name SECRET, or setx NAME SECRET
  storedSetting: String.raw`\b(?:config(?:ure)? set|setx) +(?:\S*[:./])?(?<name>\w{2,60}) +${VALUE}`,
  // The secret part of a Slack, Discord or Telegram URL.
  webhook: String.raw`hooks\.slack\.com/services/(?<bare>[\w/]{20,})|/api/webhooks/\d+/(?<double>[\w-]{20,})|/bot\d+:(?<single>[\w-]+)`,
};

const MAX_SEARCHED = 100_000;
const patterns = once(() => Object.values(SOURCES).map((source) => new RegExp(source, 'dg')));

/** Some sign that one of the patterns may match. Most texts are ruled out by this one test. */
const HINT =
  /[=@"'|]|:\\?\/|\s--?[\w-]*(?:token|secret|pass|key|auth|cred|cookie|body)|\s-[pPaubH]|Bearer|Authorization|apiKeyHelper| setx? |login|[\w-]{20}|eyJ/i;

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replaceAll('-', '_')
    .toLowerCase();

const looksLikeSecret = (value: string): boolean =>
  value.length >= 16 || (value.length >= 8 && /\d/.test(value));

/** Without a value, it says whether any value could make this the name of a secret. */
export function isSecretName(name: string, value = 'x'.repeat(16)): boolean {
  const words = wordsOf(name);
  if (NOT_SECRET.test(words)) return false;
  if (STRONG_NAME.test(words)) return true;
  return WEAK_NAME.test(words) && looksLikeSecret(value);
}

/** Neither a reference such as `${TOKEN}` nor a placeholder. */
export function isLiteral(value: string): boolean {
  if (REFERENCE.test(value)) return false;
  if (value.length > 200) return true;

  const withoutWildcard = value.replace(/:?\*$/, '');
  return !PLACEHOLDER.test(withoutWildcard);
}

/** A command inside a value must stay in sight, or it could be slipped in unseen. */
const beforeCommand = (value: string): string => value.replace(/(?<=.)(\$\(|`)[^]*/, '');

/** The whole of a bare word, of which a pattern took only a glance. */
function bareWordAt(text: string, start: number): string {
  const [word = ''] = text.slice(start).split(/[\s"'&;|)]/, 1);
  return beforeCommand(word);
}

/**
 * The part of a matched value that is a secret, if any. The shell runs nothing in single quotes.
 */
function secretIn(
  value: string,
  name: string | undefined,
  isSingleQuoted: boolean,
): string | undefined {
  if (name !== undefined && !isSecretName(name)) return undefined;

  const secret = isSingleQuoted ? value : beforeCommand(value);
  if (name !== undefined && !isSecretName(name, secret)) return undefined;
  return isLiteral(secret) ? secret : undefined;
}

function addMatches(spans: Span[], pattern: RegExp, text: string): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { bare, inner, single = inner, double } = match.indices?.groups ?? {};
    const [start, end] = bare ?? single ?? double ?? [0, 0];
    const secret = secretIn(text.slice(start, end), match.groups?.name, single !== undefined);

    if (secret !== undefined) {
      const isCutShort = bare !== undefined && secret.length === GLANCE;
      const { length } = isCutShort ? bareWordAt(text, start) : secret;
      spans.push({ start, end: start + length });
      pattern.lastIndex = Math.max(pattern.lastIndex, start + length);
    } else if (!bare) {
      // A quoted value that is no secret may be a command with one in it.
      pattern.lastIndex = Math.min(pattern.lastIndex, Math.max(start, match.index + 1));
    }
  }
}

/** Where a command, rule or URL holds a literal credential, in order. */
export function findSecrets(text: string): Span[] {
  if (!HINT.test(text)) return [];

  const spans: Span[] = [];
  for (const pattern of patterns()) addMatches(spans, pattern, text);
  return spans.sort((a, b) => a.start - b.start);
}

/**
 * Whether a named value, such as a member of `env` or `headers`, is a literal credential. It is
 * never shown, so its start will do.
 */
export const holdsSecret = (name: string, value: string): boolean =>
  (isSecretName(name, value) && isLiteral(value)) ||
  findSecrets(value.slice(0, MAX_SEARCHED)).length > 0;
