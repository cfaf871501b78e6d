// VS Code's built-in rules. A setting replaces one only by using its exact key, so the keys are
// spelt as VS Code spells them.
import { wordList } from '../../base/collections.ts';
import { once } from '../../base/memo.ts';

const git = (rest: string): string => String.raw`/^git(\s+(-C\s+\S+|--no-pager))*\s+${rest}/`;
const lines = (text: string): string[] => text.trim().split(/\s*\n\s*/);

const approvedCommands = (): string[] => [
  ...wordList(`cd echo ls dir pwd cat head tail findstr wc tr cut cmp which basename dirname
    realpath readlink stat file od du df sleep nl grep column date find rg sed sort tree
    Get-ChildItem Get-Content Get-Date Get-Random Get-Location Set-Location Write-Host
    Write-Output Out-String Split-Path Join-Path Start-Sleep Where-Object`),
  'npm ci',
  ...wordList('status log show diff ls-files grep branch').map((name) => git(`${name}\\b`)),
  ...wordList('Select Measure Compare Format Sort').map((verb) => `/^${verb}-[a-z0-9]/i`),
  ...wordList('npm yarn pnpm').map((name) => String.raw`/^${name}\s+config\s+(list|get)\b/`),
  ...wordList('yarn pnpm').flatMap((name) =>
    [
      String.raw`licenses\b`,
      String.raw`audit\b(?!.*\bfix\b)`,
      String.raw`install\s+--frozen-lockfile\b`,
    ].map((rest) => `/^${name}\\s+${rest}/`),
  ),
  ...lines(String.raw`
    /^docker\s+(ps|images|info|version|inspect|logs|top|stats|port|diff|search|events)\b/
    /^docker\s+(container|image|network|volume|context|system)\s+(ls|ps|inspect|history|show|df|info)\b/
    /^docker\s+compose\s+(ps|ls|top|logs|images|config|version|port|events)\b/
    /^npm\s+(ls|list|outdated|view|info|show|explain|why|root|prefix|bin|search|doctor|fund|repo|bugs|docs|home|help(-search)?)\b/
    /^npm\s+pkg\s+get\b/
    /^npm\s+audit$/
    /^npm\s+cache\s+verify\b/
    /^yarn\s+(list|outdated|info|why|bin|help|versions)\b/
    /^yarn\s+cache\s+dir\b/
    /^pnpm\s+(ls|list|outdated|why|root|bin|doctor)\b/
    /^xxd$/
    /^xxd\b(\s+-\S+)*\s+[^-\s]\S*$/`),
];

const askedCommands = (): string[] => [
  ...wordList(`rm rmdir del Remove-Item ri rd erase dd kill ps top Stop-Process spps taskkill
    taskkill.exe curl wget Invoke-RestMethod Invoke-WebRequest Invoke-Expression irm iwr iex
    chmod chown Set-ItemProperty Set-Acl sp jq xargs eval`),
  git(String.raw`log\b.*\s--output(=|\s|$)`),
  git(String.raw`branch\b.*\s-(d|D|m|M|-delete|-force)\b`),
  ...lines(String.raw`
    /^column\b.*\s-c\s+[0-9]{4,}/
    /^date\b.*\s(-s|--set)\b/
    /^find\b.*\s-(delete|exec|execdir|fprint|fprintf|fls|ok|okdir)\b/
    /^rg\b.*\s(--pre|--hostname-bin)\b/
    /^sed\b.*\s(-[a-zA-Z]*(e|f)[a-zA-Z]*|--expression|--file)\b/
    /^sed\b.*s\/.*\/.*\/[ew]/
    /^sed\b.*;W/
    /^sort\b.*\s-(o|S)\b/
    /^tree\b.*\s-o\b/`),
];

const table = (approved: string[], asked: string[]): ReadonlyMap<string, boolean> =>
  new Map([
    ...approved.map((key) => [key, true] as const),
    ...asked.map((key) => [key, false] as const),
  ]);

export const defaults = once(() => ({
  terminal: table(approvedCommands(), askedCommands()),
  url: table(['https://code.visualstudio.com', 'https://github.com/microsoft/vscode/wiki/*'], []),
  edit: table(
    ['**/*'],
    wordList(`**/.vscode/*.json **/.git/**
    **/{package.json,server.xml,build.rs,web.config,.gitattributes,.env}
    **/*.{code-workspace,csproj,fsproj,vbproj,vcxproj,proj,targets,props} **/*.lock
    **/*-lock.{yaml,json}`),
  ),
}));
