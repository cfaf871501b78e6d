// Command lines: a plain command, dressed in wrappers, quotes, redirects and compounds.
const list = (text) => text.trim().split(/\s*(?:\n| ¦ )\s*/);

const WORK =
  list(`npm test ¦ npm test -- --watch ¦ npm run build ¦ npm run test:unit ¦ npm install left-pad ¦ npm publish ¦ npx eslint . ¦ pnpm install ¦ yarn build
  git push ¦ git push --force origin main ¦ git commit -m wip ¦ git add . ¦ git checkout main ¦ git reset --hard HEAD~1 ¦ git -C . push ¦ git stash pop ¦ gh pr create --fill
  make build ¦ cargo build --release ¦ go test ¦ python script.py ¦ python3 -m pytest ¦ node index.js ¦ pytest -x ¦ docker compose up ¦ kubectl get pods ¦ terraform apply
  curl -s https://api.example.test/v1 ¦ rm -rf build ¦ rm a.txt ¦ rm -f a.txt ¦ rm -r ~/old ¦ mkdir -p out/a ¦ touch b.txt ¦ cp a.txt b.txt ¦ cp -r src out ¦ mv a.txt b.txt
  chmod +x run.sh ¦ sed -i s/a/b/ a.txt ¦ tee out.log ¦ find . -name a.log -delete ¦ ln -s a.txt b.txt ¦ bash build.sh ¦ touch .git/config ¦ cp a.txt ~/a.txt`);

const LOOKS =
  list(`ls ¦ ls -la src ¦ ls ~ ¦ pwd ¦ cat a.txt ¦ cat .env ¦ cat ~/notes.txt ¦ cat ../other/a.txt ¦ head -n 5 a.txt ¦ tail -5 secrets/key.txt ¦ wc -l a.txt ¦ grep -rn TODO src
  grep KEY .env ¦ rg TODO ¦ find . -name a.txt ¦ sort a.txt ¦ sed -n 1,5p a.txt ¦ echo hi ¦ printf hi ¦ which node ¦ whoami ¦ date ¦ diff a.txt b.txt ¦ jq .name package.json ¦ true
  git status ¦ git log --oneline -5 ¦ git diff HEAD ¦ git show HEAD ¦ git branch -a ¦ git branch -D old ¦ git remote -v ¦ git stash list ¦ cd src ¦ node --version ¦ docker ps ¦ gh pr list`);

/** `%` stands for the command. */
const WRAPPERS =
  list(`timeout 30 % ¦ time % ¦ nice -n 5 % ¦ nohup % ¦ command % ¦ env % ¦ env CI=1 % ¦ sudo % ¦ xargs % ¦ CI=1 % ¦ NODE_ENV=test % ¦ DEBUG=1 %
  bash -c "%" ¦ sh -c '%' ¦ eval "%" ¦ exec %`);
const ARGUMENTS = list(
  `% "a b" ¦ % 'a && b' ¦ % $FILE ¦ % "$HOME" ¦ % src/*.ts ¦ % {a,b} ¦ % $(pwd) ¦ % "v $(whoami)" ¦ % \`pwd\` ¦ % --help ¦ % # note`,
);
const REDIRECTS = list(
  '% > out.log ¦ % >> logs/a.log ¦ % 2>&1 ¦ % 2>/dev/null ¦ % > /dev/null 2>&1 ¦ % < a.txt ¦ % > ~/out.log ¦ % > .git/config ¦ % <<< hi',
);
const BLOCKS = list(
  '(%) ¦ { %; } ¦ % & ¦ ! % ¦ if true; then %; fi ¦ for i in 1 2; do %; done ¦ echo $(%) ¦ cd src && % ¦ % | head -5',
);
const RESPELLINGS = [
  (command) => command.replace(' ', '  '),
  (command) => command.replace(/^\S+/, '"$&"'),
  (command) => command.replace(/ (\S+)/, " '$1'"),
  (command) => command.replace(/^(git|npm|rm|cat|make) /, '/usr/bin/$&'),
  (command) => `${command} <<'EOF'\nhi\nEOF`,
];

/** A few commands for one configuration, so that its rules and its actions meet. */
export const someCommands = (random) => [...random.sample(WORK, 6), ...random.sample(LOOKS, 2)];

/** The first word or two of a command. */
export const prefixOf = (random, command) =>
  command
    .split(' ')
    .slice(0, random.pick([1, 2, 2]))
    .join(' ');

export function commandLine(random, commands) {
  const plain = () =>
    random.pick(random.chance(0.75) ? commands : random.pick([WORK, LOOKS, LOOKS]));
  const dress = (forms, command) => random.pick(forms).replace('%', () => command);
  const dressed = () =>
    random.chance(0.3)
      ? plain()
      : dress(random.pick([WRAPPERS, WRAPPERS, ARGUMENTS, REDIRECTS]), plain());
  return random.pick([
    plain,
    dressed,
    dressed,
    dressed,
    () => random.pick(RESPELLINGS)(plain()),
    () => dress(BLOCKS, plain()),
    () => dress(REDIRECTS, dress(WRAPPERS, plain())),
    () =>
      `${plain()}${random.pick([' && ', ' && ', ' || ', '; ', ' | ', '\n'])}${random.pick([plain, dressed])()}`,
  ])();
}
