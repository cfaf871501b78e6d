// A file that has grown by "don't ask again", and a varied history for it.

const list = (length, entry) => Array.from({ length }, (_, n) => entry(n));
const prefixes = (text) => text.split(',').map((prefix) => `Bash(${prefix.trim()}:*)`);

const BROAD = prefixes(`python, python3, .venv/bin/python, uv run, bash, timeout, curl, chmod, kill,
  xargs kill, git push, git checkout, git config, docker run, docker build, docker rm`);
const HARMLESS = prefixes(`ls, cat, grep, echo, mkdir, git add, git commit, git log, git status,
  git diff, npm test, npm run build, npm run lint, pytest, docker ps, docker logs, kubectl get`);
const ONE_OFFS = [
  (n) => `kubectl apply -f deploy/part${n}.yaml -n shop`,
  (n) => `PORT=${3000 + n} API_URL=http://localhost:8000 npm run dev`,
  (n) => `kubectl logs deployment/part${n} -n shop --tail=50`,
  (n) => `tree -L 2 services/part${n}/src -I node_modules`,
  (n) => `kubectl describe pod -n shop -l app=part${n}`,
  (n) => `helm template shop charts/part${n} --namespace shop`,
];

export const RULES = [
  ...BROAD,
  ...HARMLESS,
  ...list(264 - BROAD.length - HARMLESS.length, (n) => `Bash(${ONE_OFFS[n % ONE_OFFS.length](n)})`),
];

const LINES = [
  (n) => `cd services/part${n} && npm test -- --reporter=dot 2>&1 | tail -20`,
  (n) => `grep -rn "handleOrder${n}\\|OrderState" src/ --include="*.ts" | grep -v test | head -30`,
  (n) =>
    `git add src/part${n}.ts && git commit -m "$(cat <<'EOF'\nFix part ${n}\n\nIt lost the last order of a day.\nEOF\n)"`,
  (n) =>
    `cargo test -p part${n} --no-fail-fast 2>&1 | grep -E "^(test result|error)" | sort | uniq -c`,
  (n) => `uv run pytest tests/test_part${n}.py -x -q 2>&1 | tail -15; echo "exit: $?"`,
  (n) =>
    `python3 -c "\nimport json\nrows = json.load(open('data/part${n}.json'))\nprint(len(rows), rows[0].keys())\n"`,
  (n) => `for f in src/part${n}/*.ts; do echo "== $f"; wc -l "$f"; sed -n '1,5p' "$f"; done`,
  (n) => `gh pr view ${n} --json title,state,reviews --jq '.reviews[] | {state, body}' 2>/dev/null`,
  (n) =>
    `curl -s http://localhost:8000/api/orders/${n} -H "Accept: application/json" | jq '.items[0]'`,
  (n) =>
    `find . -path ./node_modules -prune -o -name "part${n}*" -print | xargs ls -la 2>/dev/null`,
  (n) => `git checkout -b fix/part${n} && git log --oneline -5 && git diff main --stat | tail -3`,
  (n) =>
    `ls -la /srv/other/part${n}/ 2>/dev/null && cat /srv/other/part${n}/package.json | head -40`,
  (n) =>
    `LOG_LEVEL=debug bun test tests/unit/part${n}.test.ts 2>&1 | grep -A5 "fail" || echo "all passed"`,
];

/** 5,000 calls of 3,300 different lines. */
export const COMMANDS = list(5000, (n) => n % 3300).map((n) => LINES[n % LINES.length](n));
