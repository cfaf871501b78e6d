// The entry of `grantwatch scan`, which starts sooner without the other commands' code.
import { runProgram } from './program.ts';
import { scanCommand } from './scan.ts';
import { hasWrittenAll } from './terminal.ts';

void runProgram({ Scan: [scanCommand] }).then(() => {
  // Left to itself, Node takes a twentieth of a small scan's time to tidy up.
  if (hasWrittenAll()) process.exit();
});
