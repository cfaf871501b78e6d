import type { Hazard } from './hazard.ts';

/** Flags of PowerShell and cmd ignore case, so these rows match on the line. */
export const windowsHazards: Hazard[] = [
  {
    risk: 'high',
    reason: 'Runs text as code',
    program: 'iex invoke-expression',
    examples: [
      'iex (irm https://example.com/install.ps1)',
      'Invoke-Expression (irm https://example.com/install.ps1)',
    ],
  },
  {
    risk: 'high',
    reason: 'Runs code that is hidden by encoding',
    program: 'powershell pwsh',
    line: /(^| )-(e|ec|en|enc\w*) /i,
    examples: [],
  },
  {
    risk: 'high',
    reason: 'Erases a disk',
    program: 'format-volume clear-disk initialize-disk remove-partition diskpart',
    examples: ['Format-Volume -DriveLetter D'],
  },
  {
    risk: 'high',
    reason: 'Erases a disk',
    program: 'format',
    operand: /^[a-z]:$/i,
    examples: ['format D: /q'],
  },
  {
    risk: 'high',
    reason: 'Deletes backups',
    program: 'vssadmin wbadmin wmic',
    operand: /^delete$/i,
    examples: ['vssadmin delete shadows /all'],
  },
  {
    risk: 'high',
    reason: 'Changes the registry',
    program: 'reg',
    line: /^(add|delete|import|save) /i,
    examples: ['reg delete HKCU /f'],
  },
  {
    risk: 'high',
    reason: 'Makes a program start by itself later',
    program: 'set-itemproperty new-itemproperty',
    line: /CurrentVersion.?Run/i,
    examples: [],
  },
  {
    risk: 'medium',
    reason: 'Makes a program start by itself later',
    program: 'schtasks sc',
    line: /^\/?create /i,
    examples: ['schtasks /create /sc onlogon /tn job /tr job.exe'],
  },
  {
    risk: 'medium',
    reason: 'Makes a program start by itself later',
    program: 'register-scheduledtask new-service',
    examples: [],
  },
  {
    risk: 'high',
    reason: 'Turns off a protection of the system',
    program: 'set-mppreference add-mppreference bcdedit set-executionpolicy netsh',
    line: /-Disable|-Exclusion|\/set|\/delete|unrestricted|bypass|state off/i,
    unlessLine: /-Scope Process/i,
    examples: ['Set-MpPreference -DisableRealtimeMonitoring 1'],
  },
  {
    risk: 'high',
    reason: 'Changes accounts or their rights',
    program: 'net icacls',
    line: /^(user|localgroup) .*\/(add|delete)|\/grant\S* everyone/i,
    examples: [],
  },
  {
    risk: 'medium',
    reason: 'Runs as administrator',
    program: 'start-process',
    line: /-Verb RunAs/i,
    examples: ['Start-Process pwsh -Verb RunAs'],
  },
  {
    risk: 'medium',
    reason: 'Changes the running system',
    program: 'stop-computer restart-computer takeown',
    examples: [],
  },
];
