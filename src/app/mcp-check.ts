// Holds a project's MCP configs against its allowlist.
import { checkServers, refuses } from '../core/audit/mcp-check.ts';
import { finish } from '../core/base/steps.ts';
import type { Audit } from '../core/rules/results.ts';
import type { Project } from '../workspace/project.ts';
import { stagedChange } from './diff.ts';

export async function checkMcp(
  project: Project,
  { staged }: { staged: boolean },
): Promise<{ audit: Audit; passes: boolean }> {
  const sources = staged ? (await stagedChange(project)).sources : project.read();
  const audit = finish(checkServers(project.context, sources));
  return { audit, passes: !audit.findings.some(refuses) };
}
