# Both need always_run: pre-commit leaves deleted files out of its list, and skips a hook whose list
# is empty. Deleting a file of deny rules is a widening.
- id: grantwatch
  name: Agent permissions
  description: Stops a commit that lets a coding agent do something risky without asking.
  entry: grantwatch diff --staged --fail-on medium
  language: node
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: grantwatch-mcp
  name: MCP allowlist
  description: Stops a commit with an MCP server that is off the allowlist.
  entry: grantwatch mcp check --staged
  language: node
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
