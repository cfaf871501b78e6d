const LEAST_AGREEMENT = 0.97;
const MOST_UNASKED = 0.01;
/** A run that yields few verdicts shows a broken driver, not agreement. */
const MOST_UNKNOWN = 0.1;

const percent = (part, whole) => `${whole > 0 ? ((100 * part) / whole).toFixed(1) : '0.0'}%`;

function worded(verdict, sandboxed) {
  return verdict === 'allow' && sandboxed ? 'allow in the sandbox' : verdict;
}

function describeCase({ files, action }, real) {
  const said = String(real.detail ?? '')
    .replace(/\s+/g, ' ')
    .slice(0, 200);
  return `${JSON.stringify(action)}\n  files: ${JSON.stringify(files)}\n  the agent said: ${said}`;
}

/** Only some drivers can tell whether a command ran in the sandbox. */
function agrees(real, ours) {
  if (real.decision !== ours.verdict) return false;
  return real.sandboxed === undefined || real.sandboxed === ours.sandboxed;
}

/** How often our verdicts were the real agent's, for one agent and one sort of case. */
export class Tally {
  judged = 0;
  agreed = 0;
  unasked = 0;
  unknown = 0;

  constructor(agent, version, sort) {
    this.labels = [agent, version, sort];
  }

  /** Counts a case, and returns what is to be said about it, if anything. */
  add({ id, files, action }, real, ours) {
    const shown = describeCase({ files, action }, real);
    if (real.decision === 'unknown') {
      this.unknown++;
      return `${id}: no verdict: ${shown}`;
    }
    this.judged++;
    if (agrees(real, ours)) {
      this.agreed++;
      return undefined;
    }
    if (real.decision === 'allow' && ours.verdict !== 'allow') this.unasked++;
    return `${id}: real ${worded(real.decision, real.sandboxed)}, predicted ${worded(ours.verdict, ours.sandboxed)}: ${shown}`;
  }

  get holds() {
    return (
      this.judged > 0 &&
      this.agreed / this.judged >= LEAST_AGREEMENT &&
      this.unasked / this.judged <= MOST_UNASKED &&
      this.unknown / (this.judged + this.unknown) <= MOST_UNKNOWN
    );
  }

  get cells() {
    const { agreed, judged, unasked } = this;
    return [
      ...this.labels,
      `${agreed}/${judged} ${percent(agreed, judged)}`,
      `${unasked} ${percent(unasked, judged)}`,
      String(this.unknown),
      this.holds ? 'holds' : 'FAILS',
    ];
  }
}

export function table(tallies) {
  const rows = [
    ['agent', 'version', 'cases', 'agreement', 'ran unasked', 'no verdict', ''],
    ...tallies.map(({ cells }) => cells),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
