// What stands where a credential would, and is evidently none. It is hidden like any other, but
// nobody is told to replace it.
import { findSecrets } from './detect.ts';
import { looksLikePassword } from './literals.ts';
import { hintsAtSecret, isSecretName, strengthOf } from './names.ts';
import type { Secret } from './values.ts';

const MAX_LENGTH = 200;
/** One word of `test-api-key`, `TEST_KEY` or `TestKeyForJUnit`. */
const WORD = /[A-Z]*[a-z]+|[A-Z]+|\d+/g;
const MADE_UP = /^(?:test|testing|fake|mock|example|sample)$/i;
const CREDENTIAL = /^(?:secret|key|apikey|token|password)$/i;
/** A word of prose, or a size such as 512. Few pieces of a random string are either. */
const READABLE = /^(?:(?=.*[aeiouy])[a-z]{2,12}|jwt|db|\d{3})$/i;

/** `postgres://postgres:postgres@localhost/app`: the password only repeats the user's name. */
const DEFAULT_LOGIN =
  /^[\w+:]+:\/\/([a-z]+):\1@(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:\/[\w-]*)?(?:\?sslmode=\w+)?$/;
const URL_START = /[\w+]+:\/\/[a-z]+:$/;
const URL_REST = /^[^\s"')]*/;

/** AWS spells a tag or an attribute `Key=NAME,Value=VALUE`. */
const ATTRIBUTE_START = /\b(?:Parameter)?Key=$/;
const ATTRIBUTE = /^([\w.:-]+),(?:Parameter)?Values?=([\w.-]*)$/;

/** `test`, or words that call it a made-up credential, such as `test-webhook-secret`. */
function isMadeUp(value: string): boolean {
  if (value.length > MAX_LENGTH || !/^[\w -]*[a-z]$/i.test(value)) return false;
  const [first = '', ...rest] = value.match(WORD) ?? [];
  if (!MADE_UP.test(first)) return false;
  if (rest.length === 0) return true;
  return rest.some((word) => CREDENTIAL.test(word)) && rest.every((word) => READABLE.test(word));
}

function isPlainAttribute(pair: string): boolean {
  const [, dotted, value = ''] = ATTRIBUTE.exec(pair) ?? [];
  if (dotted === undefined) return false;
  const name = dotted.replace(/[.:]/g, '_');
  if (strengthOf(name) || hintsAtSecret(name)) return false;
  return /^\d{1,7}$/.test(value) || !looksLikePassword(value);
}

function standsIn(text: string, { start, end }: Secret): boolean {
  const value = text.slice(start, end).replace(/:\*$/, '');
  const before = text.slice(Math.max(0, start - MAX_LENGTH), start);
  if (ATTRIBUTE_START.test(before) && isPlainAttribute(value)) return true;

  const urlStart = URL_START.exec(before)?.[0];
  if (urlStart === undefined) return isMadeUp(value);
  const [urlRest = ''] = URL_REST.exec(text.slice(start)) ?? [];
  return DEFAULT_LOGIN.test(urlStart + urlRest.replace(/:\*$/, ''));
}

/** Whether none of the credentials that were found in a command or rule is one. */
export const hasOnlyStandIns = (text: string): boolean =>
  findSecrets(text).every((secret) => standsIn(text, secret));

/** Whether all of a variable, header or argument is a stand-in, after any `Bearer` or `--name=`. */
export function isStandIn(value: string): boolean {
  const [, name = '', assigned = ''] = /^([\w-]+)=(.*)$/.exec(value) ?? [];
  const whole = isSecretName(name) ? assigned : value.replace(/^Bearer /, '');
  return isMadeUp(whole) || DEFAULT_LOGIN.test(whole);
}
