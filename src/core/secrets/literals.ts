// What a value says about itself, whatever its name.

/** A value that is fetched from elsewhere: `${A}`, `$(a)`, `$A`, `{{ a }}`, `%A%` or `op://a`. */
const REFERENCE =
  /^(?:(?:bearer|basic|token)\s+)?(?:\$[{(]|\$[a-z_][\w:]*$|\{\{?\s*(?:env|file)?[:.\s\w]|%\w+%|op:\/\/|`)/i;
/**
 * A value that is no secret: nothing, a switch, a small number, `xxx`, `<token>`, a path or
 * `your-key-here`.
 */
const PLACEHOLDER =
  /^(?:(?:bearer|basic|token)\s*)?(?:|true|false|none|null|yes|no|on|off|oauth2?|\d{1,4}|[*.•…x]+|<.*>|\[.*\]|@[\w-]*[./][\w./-]*|(?:~|\.{0,2})\/[\w./-]*|[\w./-]+\.(?:json|pem|txt|ya?ml|key)|(?:.*[_ -])?(?:your|here|placeholder|changeme|redacted|replace|dummy|todo)(?:[_ -].*)?)$/i;

/** A path, a URL, a file name, a glob or a regex. */
const LOCATION =
  /^[\w.@~-]*\/[\w./@*[\]-]*(?:\/|\.\w{1,5})$|^(?:[\w.-]{1,15}\/)+[a-z\d._-]{1,15}$|^\w+:\/\/|^[a-z]:\\|^[\w.*-]+\.[a-z]{2,4}$|\\?\||\.\*/;
/** A call, an index or a member, in a program's code. */
const EXPRESSION = /^[!(]?[A-Za-z_][\w.?]*[([<]|^[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?,?$|^[([{]/;
/** A version, a date or a technical word with a number, such as `sha256` or `OAuth2`. */
const NUMBERED_WORD =
  /^[v^~]?\d+[.:-][\d.:-]+$|^(?:(?:sha|base|utf|md|aes|[hre]s|oauth|ed|x|u?int|python|argon)-?\d+|\d+[a-z]{1,4})\W?$/i;

/** More changes of case than a name in camel case has. */
const MIXED_CASE = /(?:[a-z]{1,2}[A-Z]{1,3}){4}/;

export const looksLikeSecret = (value: string): boolean =>
  value.length >= 16 || (value.length >= 8 && /\d/.test(value));

/** Neither a reference such as `${TOKEN}` nor a placeholder. */
export function isLiteral(value: string): boolean {
  if (REFERENCE.test(value)) return false;
  if (value.length > 200) return true;

  const withoutWildcard = value.replace(/:?\*$/, '');
  return !PLACEHOLDER.test(withoutWildcard);
}

export const isLocation = (value: string): boolean => value.length <= 200 && LOCATION.test(value);

export const isExpression = (value: string): boolean => EXPRESSION.test(value);

/** One word that would be out of place in a sentence, in code or among file names. */
export function looksLikePassword(value: string): boolean {
  if (value.length < 6 || /\s|^-|^\d*[<>]|\$\{/.test(value)) return false;
  if (isLocation(value) || isExpression(value) || NUMBERED_WORD.test(value)) return false;
  return /\d|\w[!@#%^]/.test(value) || MIXED_CASE.test(value);
}
