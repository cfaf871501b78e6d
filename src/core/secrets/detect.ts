import type { Span } from '../formats/tree.ts';

const STRONG_NAME =
  /(?:token|secret|passw(?:or)?d|passphrase|credentials?|cookie|apikey|authorization|sshpass|(?:api|access|secret|private|license|signing|encryption|master|deploy)_key|_(?:pass|pwd?))(?:_(?:value|id|base|\d+))?$|^(?:token|secret|password)_(?!(?:file|path|url|uri|name|type|limit|count|length|env|dir|stdin|endpoint|ttl|expir\w+)$)/;
/** These name a secret only if the value looks the part: `PROJECT_KEY=ENG` and `--auth azcli` are none. */
const WEAK_NAME = /(?:^|_)(?:key|pass|pat|auth|sig|signature|bearer|jwt|dsn|session|sid)$/;
const NOT_SECRET =
  /(?:^|_)(?:public|publishable|sort|primary|cache|partition|foreign|no|use|max|with)_/;
const REFERENCE =
  /^(?:(?:bearer|basic|token)\s+)?(?:\$[{(]|\$[a-z_][\w:]*$|\{\{?\s*(?:env|file)?[:.\s\w]|%\w+%|op:\/\/|`)/i;
const PLACEHOLDER =
  /^(?:(?:bearer|basic|token)\s*)?(?:|true|false|none|null|yes|no|on|off|oauth2?|\d{1,4}|[*.•…x]+|<.*>|\[.*\]|@[\w-]*[./][\w./-]*|(?:~|\.{0,2})\/[\w./-]*|[\w./-]+\.(?:json|pem|txt|ya?ml|key)|(?:.*[_ -])?(?:your|here|placeholder|changeme|redacted|replace|dummy|todo)(?:[_ -].*)?)$/i;

/** Of a bare value, only this much is looked at before it is known to be a secret. Else `a=b=c=…` would take quadratic time. */
const GLANCE = 256;
// Within single quotes, a quote is spelt '\''.
const VALUE = String.raw`(?:\\?"(?<double>[^"]*?)\\?"|'\\''(?<inner>[^']+)'\\''|'(?<single>[^']*(?:'\\''[^']*){0,20})'|(?<bare>[^\s"'&;|)]{1,${GLANCE}}))`;
const after = (program: string, flag: string): string =>
  String.raw`\b(?:${program})\b[^|;&]{0,500}?\s'?(?:${flag})`;

/** Each pattern marks the secret with a group. Where it has a group `name`, that must be a name for a secret. */
const SOURCES = [
  String.raw`\b(?<bare>(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_(?=[A-Za-z\d]{30})|hf_|pypi-|sk-(?=[\w-]{0,200}\d)|[sr]k_(?:live|test)_|sbp_|ntn_|figd_|lin_api_|ctx7sk-|tvly-|dop_v1_|AIza)[\w-]{16,}|(?:AKIA|ASIA)[A-Z\d]{16}|eyJ[\w-]{8,1000}\.[\w-]{8,}\.[\w-]*)`,
  String.raw`(?<bare>-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=\\-]*)`,
  String.raw`:(?:\\?/){2}[^\s/:@"']*:(?!\d+/)(?<bare>[^\s"']{1,200})@`,
  String.raw`\bdomain:[\w.-]{1,60}:(?<bare>[^\s@]{1,200})@`,
  String.raw`\bapiKeyHelper: (?:echo|printf) (?:-n )?${VALUE}(?![^\s:]| *\|)`,
  String.raw`https?://(?<bare>[\w-]{16,})@`,
  String.raw`(?<![\w-])(?<name>[\w-]{2,60})(?:=|(?<=\$env:\w+) = )(?=${VALUE})`,
  String.raw`(?<![\w-])--?(?<name>[\w-]{4,60})(?:\\{0,2}\s+|\\{1,2}s\+?)(?!-)${VALUE}`,
  String.raw`(?<!\S)'--(?<name>[\w-]{4,60})=(?<single>[^']*\s[^']*)'`,
  String.raw`(?<![\w-])(?<name>[\w-]{2,60})\\?["']\s*:\s*\\?["'](?<bare>[^"'\\]+)`,
  String.raw`(?:["']|-H\s*|--header[ =])(?<name>[\w-]{2,60}):\s*(?:(?:Bearer|Basic|Token|token)\s+)?(?<bare>[^\s"')]+)`,
  String.raw`["'][Cc]ookie:\s*(?<bare>[^"']+)`,
  String.raw`\b(?:Bearer|Authorization: *(?:Basic|[Tt]oken)) +(?<bare>[\w.~+/=-]{8,})`,
  String.raw`${after('curl|wget|https?(?= )', '-u|--user|-a')}[ =]?["']?[^\s:"']*:(?<bare>[^\s"')]+)`,
  String.raw`${after('curl', '-b')} ["']?(?<bare>[^\s"']*=[^"']*?)(?:["']|\s|$)`,
  `${after('mysql\\w*|mariadb', '-p')}${VALUE}`,
  String.raw`${after('sshpass|(?:docker|podman|az) login|mongo\\w*', '-p')}\s*${VALUE}`,
  String.raw`(?:${after('redis-cli', '-a')}|${after('sqlcmd', '-P')}|${after('gh secret set', '-b|--body')}|\bvault login)\s+(?!-)${VALUE}`,
  String.raw`\s-pass(?:in|out)? pass:${VALUE}`,
  String.raw`\b(?:echo|printf) (?:-n )?${VALUE} *\| *(?:sudo -\w*S|[^|;&]{0,200}--(?:password-stdin|with-token))`,
  String.raw`\b(?:config(?:ure)? set|setx) +(?:\S*[:./])?(?<name>\w{2,60}) +${VALUE}`,
  String.raw`hooks\.slack\.com/services/(?<bare>[\w/]{20,})|/api/webhooks/\d+/(?<double>[\w-]{20,})|/bot\d+:(?<single>[\w-]+)`,
];
const MAX_SEARCHED = 100_000;
let patterns: RegExp[] | undefined;

// Most texts are ruled out by this one test.
const HINT =
  /[=@"'|]|:\\?\/|\s--?[\w-]*(?:token|secret|pass|key|auth|cred|cookie|body)|\s-[pPaubH]|Bearer|Authorization|apiKeyHelper| setx? |login|[\w-]{20}|eyJ/i;

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replaceAll('-', '_')
    .toLowerCase();

export function isSecretName(name: string, value = 'x'.repeat(16)): boolean {
  const words = wordsOf(name);
  return (
    !NOT_SECRET.test(words) &&
    (STRONG_NAME.test(words) ||
      (WEAK_NAME.test(words) && (value.length >= 16 || (value.length >= 8 && /\d/.test(value)))))
  );
}

/** Neither a reference such as `${TOKEN}` nor a placeholder. */
export const isLiteral = (value: string): boolean =>
  !REFERENCE.test(value) && (value.length > 200 || !PLACEHOLDER.test(value.replace(/:?\*$/, '')));

/** A command inside a value must stay in sight, or it could be slipped in unseen. */
const beforeCommand = (value: string): string => value.replace(/(?<=.)(\$\(|`)[^]*/, '');

/** Where a command, rule or URL holds a literal credential, in order. */
export function findSecrets(text: string): Span[] {
  if (!HINT.test(text)) return [];
  const spans: Span[] = [];
  for (const pattern of (patterns ??= SOURCES.map((source) => new RegExp(source, 'dg')))) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const name = match.groups?.name;
      const { bare, inner, single = inner, double } = match.indices?.groups ?? {};
      const [start, end] = bare ?? single ?? double ?? [0, 0];
      const mayBe = name === undefined || isSecretName(name);
      const value = !mayBe
        ? ''
        : single
          ? text.slice(start, end)
          : beforeCommand(text.slice(start, end));
      if (!mayBe || (name !== undefined && !isSecretName(name, value)) || !isLiteral(value)) {
        // A quoted value that is no secret may be a command with one in it.
        if (!bare) {
          pattern.lastIndex = Math.min(pattern.lastIndex, Math.max(start, match.index + 1));
        }
        continue;
      }
      const whole =
        bare && value.length === GLANCE
          ? beforeCommand(text.slice(start).split(/[\s"'&;|)]/, 1)[0] ?? '')
          : value;
      spans.push({ start, end: start + whole.length });
      pattern.lastIndex = Math.max(pattern.lastIndex, start + whole.length);
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}

/** Whether a named value, such as a member of `env` or `headers`, is a literal credential. It is never shown, so its start will do. */
export const holdsSecret = (name: string, value: string): boolean =>
  (isSecretName(name, value) && isLiteral(value)) ||
  findSecrets(value.slice(0, MAX_SEARCHED)).length > 0;
