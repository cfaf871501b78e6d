// In a few forms, a baseline of release 0.2.0 has hidden the syntax before a secret. Such a grant
// and its masked original must come out the same, or they would count as drift.

const RESPELLINGS: [RegExp, string][] = [
  // A quote within single quotes: TOKEN='"'"'•••
  [/'•••'"'(?=•••)/g, `'"'"'`],
  // The same, in a script that is quoted once more.
  [/'\\''•••'\\''"'\\''(?=•••)/g, String.raw`'\''"'\''"'\''`],
  // A backslash that continues the line after a flag.
  [/(\s--[\w-]{1,60} )•••(?=\n[ \t]+•••)/g, '$1\\'],
  // A type, which cannot be brought back: "token: str = '•••'
  [/((?:^|["'])[\w-]{2,60}: )[A-Za-z]{3,9}(?= = [\\"']{1,16}•••)/g, '$1•••'],
];

export const inCommonSpelling = (masked: string): string =>
  RESPELLINGS.reduce((text, [pattern, spelling]) => text.replace(pattern, spelling), masked);

/** As a baseline of release 0.2.0 has it, which has hidden a wildcard together with its secret. */
export const withWildcardsHidden = (masked: string): string => masked.replace(/•••:?\*/g, '•••');
