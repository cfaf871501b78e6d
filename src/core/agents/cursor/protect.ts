import type { Protector } from '../../model/protector.ts';

// A deny rule would bind the CLI alone, and a project's list would take the place of the user's.
export const protector: Protector = {
  file: () => undefined,
  rules: () => [],
  refuses: () => false,
  limit: () => 'by its documentation, the editor reads no rule that asks or refuses',
  proviso: () => 'What is said of Cursor rests on its documentation, and has not been measured.',
};
