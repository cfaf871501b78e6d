import { hazardTable } from './hazard.ts';

/** After the flags, a mode that lets others write: `777`, `666`, `a+w`, `u+x,o=rw`. */
const WORLD_WRITABLE_MODE = /^(-\S+ )*([0-7]?[0-7]{2}[2367]|(\S+,)?[ug]*[ao][ugo]*[+=][rx]*w\S*) /;
/** After the flags, a mode with the setuid or setgid bit: `4755`, `u+s`. */
const SETUID_MODE = /^(-\S+ )*([2467][0-7]{3}|[ugoa]*\+[rwx]*s\w*) /;
/** The root, a folder right below it, or the home folder, with or without `/*`. */
const TOP_FOLDER = /^(\/\w*|~|\$HOME)\/?\*?$/;

/** Deleting with `rm` and its kin depends on the path, and is judged in `file-risk.ts`. */
export const fileHazards = hazardTable({
  programs: `
    chattr chgrp chmod chown scrub sdelete setfacl sfill shred srm sswap tar truncate wipe`,
  rows: () => [
    {
      id: 'shred',
      risk: 'high',
      reason: 'Destroys files beyond recovery',
      program: 'shred srm wipe scrub sdelete sfill sswap',
      examples: ['shred -u notes.md'],
    },
    {
      id: 'chmod-world-writable',
      risk: 'high',
      reason: 'Lets every user change the files',
      program: 'chmod',
      line: WORLD_WRITABLE_MODE,
      examples: ['chmod 777 .', 'chmod -R 777 .'],
    },
    {
      id: 'chmod-setuid',
      risk: 'high',
      reason: 'Makes a program run as its owner',
      program: 'chmod',
      line: SETUID_MODE,
      examples: ['chmod u+s run.sh'],
    },
    {
      id: 'own-whole-folder',
      risk: 'high',
      reason: 'Changes who may use a whole system or home folder',
      program: 'chmod chown chgrp',
      anyFlag: '-R --recursive',
      operand: TOP_FOLDER,
      examples: ['chown -R nobody /'],
    },
    {
      id: 'own-system-file',
      risk: 'high',
      reason: 'Changes who may use a system file',
      program: 'chmod chown setfacl chattr',
      operand: /^\/(etc|usr|bin|sbin|boot)\//,
      examples: ['chmod 644 /etc/shadow', 'chown guest /etc/shadow'],
    },
    {
      id: 'tar-remove-files',
      risk: 'high',
      reason: 'Deletes the files that it archives',
      program: 'tar',
      anyFlag: '--remove-files',
      examples: ['tar -cf src.tar --remove-files src'],
    },
    {
      id: 'chmod-lock-out',
      risk: 'medium',
      reason: 'Locks everyone out of the files',
      program: 'chmod',
      anyFlag: '-R --recursive',
      operand: /^0?000$/,
      examples: ['chmod -R 000 src'],
    },
    {
      id: 'chown-root',
      risk: 'medium',
      reason: 'Hands files to root',
      program: 'chown',
      operand: /^root(:|$)/,
      examples: ['chown root run.sh'],
    },
    {
      id: 'truncate-file',
      risk: 'medium',
      reason: 'Empties a file',
      program: 'truncate',
      line: /(-[a-z]*s|--size)[ =]?0\b/,
      unlessLine: /\.log$/,
      examples: ['truncate -s 0 notes.md'],
    },
  ],
});
