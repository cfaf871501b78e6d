/**
 * Undefined for text that is not JSON. The parser's own message would quote the text, which may
 * hold a secret.
 */
export function parseJson(text: string): unknown {
  // An absent file is common, and an exception is slow.
  if (text === '') return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
