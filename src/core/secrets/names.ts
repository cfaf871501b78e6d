// Which names stand for a secret.
import { looksLikeSecret } from './literals.ts';

/** A weak name, as in `PROJECT_KEY=ENG` or `--auth azcli`, needs a value that looks the part. */
export type Strength = 'strong' | 'weak';

/** Every name of a secret holds one of these, which rules most words out at once. */
export const NAME_STEM =
  /token|secret|pass|pw|cred|cookie|key|auth|psk|bearer|jwt|dsn|session|sig|salt|(?:sid|pat|pin)(?![a-z])/i;

const SECRET_WORD =
  'token|secret|passw(?:or)?d|passphrase|passcode|credentials?|cookie|authorization';
const KIND_OF_KEY = 'api|access|secret|private|license|signing|encryption|master|deploy';
/** `db_pass`, or joined as in `DBPASS`. The beginnings are listed, since `bypass` is a word. */
const SHORT_PASSWORD =
  '(?:_|db|pg|sql|ssh|ftp|smtp|mail|redis|admin|root|user|store|key|require|new|old|proxy|vnc)(?:pass|pwd?)';
/** `db_password`, `token_value` or `api_key_2`. */
const ENDS_IN_SECRET = `(?:${SECRET_WORD}|(?:${KIND_OF_KEY})_?key|${SHORT_PASSWORD})(?:_(?:value|id|base)|_?\\d+)?$`;
/** What a name may say about a secret without holding it. */
const ABOUT = 'file|path|url|uri|name|type|limit|count|length|env|dir|stdin|endpoint|ttl|expir\\w+';
/** `token_github`, but not `token_file`. */
const STARTS_WITH_SECRET = `^(?:token|secret|password)_(?!(?:${ABOUT})$)`;

const STRONG_NAME = new RegExp(`${ENDS_IN_SECRET}|${STARTS_WITH_SECRET}`);
const WEAK_NAME = /(?:^|_)(?:key|pass|pat|auth|sig|signature|bearer|jwt|dsn|session|sid)$/;
/** `STRIPEKEY`, `wifi_psk` or `db_password_prod`. */
const LOOSE_NAME =
  /(?:key|pass|pwd?|auth|creds|secrets|psk|salt|bearer|(?:^|_)pin)$|(?:password|passwd|secret|token|api_?key|_pass)_/;
/** Of those, the ones beside which even a plain word is a secret. */
const LIKELY_NAME =
  /^(?:pass|pwd?|x_auth)$|(?:auth_?key|subscription_key|bearer|psk)$|(?:password|passwd|api_?key|secret_key)_/;
const ONLY_ABOUT = new RegExp(
  `_(?:${ABOUT}|helper|command|field|policy|reset|auth\\w*)$|(?:by|com)pass$`,
);
/** A word that makes the name harmless: `public_key`, `max_token`, `use_auth`. */
const NOT_SECRET =
  /(?:^|_)(?:public|publishable|sort|primary|cache|partition|foreign|no|use|max|with)_/;

const inSnakeCase = (name: string): string =>
  name
    .replace(/^-+/, '')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replaceAll('-', '_')
    .toLowerCase();

export function strengthOf(name: string): Strength | undefined {
  if (!NAME_STEM.test(name)) return undefined;

  const words = inSnakeCase(name);
  if (NOT_SECRET.test(words)) return undefined;
  if (STRONG_NAME.test(words)) return 'strong';
  return WEAK_NAME.test(words) ? 'weak' : undefined;
}

/** Too common a name to report, but what looks like a password beside it is hidden. */
export function hintsAtSecret(name: string): boolean {
  const words = inSnakeCase(name);
  return LOOSE_NAME.test(words) && !ONLY_ABOUT.test(words) && !NOT_SECRET.test(words);
}

export const isLikelySecret = (name: string): boolean =>
  hintsAtSecret(name) && LIKELY_NAME.test(inSnakeCase(name));

/** Without a value, it says whether any value could make this the name of a secret. */
export function isSecretName(name: string, value?: string): boolean {
  const strength = strengthOf(name);
  if (strength === 'weak') return value === undefined || looksLikeSecret(value);
  return strength === 'strong';
}
