// Prints figures as the rows of a Markdown table. A missed goal makes the run fail.

export const header = () =>
  console.log('| What | Measured | Goal | Beside |\n| --- | --- | --- | --- |');

export function row(what, got, goal, unit = 'x', beside = '') {
  const hasGoal = typeof goal === 'number';
  if (hasGoal && got > goal) process.exitCode = 1;
  console.log(
    `| ${what} | ${got.toFixed(unit === 'x' ? 2 : 0)}${unit} | ${hasGoal ? `${goal}${unit}` : ''} | ${beside} |`,
  );
}
