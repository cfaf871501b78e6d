import type { Protector } from '../../model/protector.ts';

export const protector: Protector = {
  file: () => undefined,
  rules: () => [],
  refuses: () => false,
  limit: () => 'it stores no rule that asks or refuses',
};
