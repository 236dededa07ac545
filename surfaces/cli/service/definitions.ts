// The files that tell systemd and launchd how to run the gateway.

export const LAUNCHD_LABEL = 'ethos-outbox';
/** A stopping gateway finishes its calls in flight, each of which may take 30 seconds. */
const STOP_SECONDS = 45;

export interface Service {
  program: string;
  args: string[];
  env: Record<string, string>;
}

/** In a unit, `%` starts a specifier even between quotes. JSON's escapes are among those that systemd reads. */
function unitWord(text: string): string {
  return JSON.stringify(text).replaceAll('%', '%%');
}

export function systemdUnit({ program, args, env }: Service): string {
  // systemd expands variables in the arguments, but not in the program's path or in Environment.
  const command = [program, ...args.map((arg) => arg.split('$').join('$$'))].map(unitWord).join(' ');
  return `# Written by "ethos service install", which replaces it. Make changes with "systemctl --user edit".
[Unit]
Description=ethos-outbox gateway
StartLimitIntervalSec=0

[Service]
ExecStart=${command}
${Object.entries(env)
  .map(([name, value]) => `Environment=${unitWord(`${name}=${value}`)}`)
  .join('\n')}
Restart=always
RestartSec=5
# Only the gateway gets SIGTERM, so the embedded store stays up until the last call is recorded.
KillMode=mixed
TimeoutStopSec=${STOP_SECONDS}

[Install]
WantedBy=default.target
`;
}

function plistString(text: string): string {
  return `<string>${text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`;
}

export function launchdAgent({ program, args, env }: Service, logFile: string): string {
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${plistString(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${plistString(LAUNCHD_LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${[program, ...args].map(plistString).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ExitTimeOut</key><integer>${STOP_SECONDS}</integer>
  <key>StandardOutPath</key>${plistString(logFile)}
  <key>StandardErrorPath</key>${plistString(logFile)}
</dict>
</plist>
`;
}
