// The entry of the courier, which is given a home folder and the id of the process that started it.
import { runCourier } from '../gate/ask/courier.ts';

const [home = '', starter] = process.argv.slice(2);

process.stdin
  .on('error', () => undefined)
  .on('close', () => void runCourier(home, Number(starter)))
  .resume();
