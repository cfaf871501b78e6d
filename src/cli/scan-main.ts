// The entry of `grantwatch scan`, which starts sooner without the other commands' code.
import { runProgram } from './program.ts';
import { scanCommand } from './scan.ts';

runProgram([scanCommand]);
