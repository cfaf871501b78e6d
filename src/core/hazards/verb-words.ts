// The vocabulary by which a command with no row is read. Each list is searched with `hasWord`.

/** What they name is gone for good. */
export const DESTROYS = `
  delete del destroy purge wipe erase drop truncate terminate nuke obliterate expunge shred rm rmdir
  rmr rb teardown deprovision decommission forget zap flushall flushdb dropall dropdb
  unregistervm undefine userdel`;

/** They take something away. Whether it can be brought back depends on what it is. */
export const TAKES_AWAY = `
  remove prune reset flush revoke unregister deregister rollback downgrade evict drain expire
  discard rotate deactivate suspend ban undeploy unpublish yank retire deallocate failover empty`;

/** Those among them after which stored data is gone. */
export const CAN_LOSE_DATA = `
  remove prune reset flush empty unregister rollback downgrade expire discard`;

/** Everyday words, which do harm only to a store: `db clean`, but not `make clean`. */
export const EMPTIES = `
  clean cleanup clear restore fresh down undo redo revert overwrite recreate reinit replant`;

export const REACHES_OTHERS = `
  publish deploy redeploy promote upload transfer refund tweet toot submit invite announce broadcast
  distribute`;

/** These work on this machine, unless the command is aimed at a deployed stage. */
export const CHANGES_STAGE = `
  run update apply push sync migrate upgrade seed up execute exec import load restart rollout release
  create set`;

/** Tools send many things to each other. Only these reach a person. */
export const MESSAGES = 'message msg mail email sms campaign invitation payment transaction';

export const HARMFUL = `${DESTROYS} ${TAKES_AWAY} ${EMPTIES} ${REACHES_OTHERS} send push`;

/** These show a secret, where that is what they are applied to. */
export const SHOWS = 'get show reveal export download print read view access dump decrypt fetch';
export const STORES = 'set put';

/** The first verb decides, so the words after one of these are names or text. */
export const HARMLESS = `
  list ls get show describe view print read cat info inspect status diff search find grep query
  count help man docs explain why check validate verify lint test tests spec bench build compile
  plan preview dry simulate generate gen g scaffold make new create add init install import open
  edit comment note say ask echo commit checkout switch complete completion watch download fetch
  undelete cancel wait capture merge can`;

export const LISTS = 'list ls describe show status history logs';

/** Within a name such as `deploy:check`, these show that the verb is not carried out. */
export const ONLY_LOOKS =
  'list status check dry dryrun preview plan test help local protection policy';

export const DATA_STORES = `
  db database datastore schema table migrate migration collection keyspace bucket volume disk
  partition snapshot backup vault queue topic storage flyway liquibase metadata`;

/** Things whose loss cannot be made good by a download or a build. */
export const STORED_DATA = `${DATA_STORES}
  data dataset index indices blob pool archive secret stream cluster instance vm server tenant
  account user site factory wallet mailbox`;

/** To remove one of these is to take it off a list, although to delete it may be for good. */
export const LISTED = 'repo repository source platform box package pkg bundle python channel';

export const SECRETS = 'secret token password credential apikey';

/** A tool's own parts and leftovers, which a download or a build brings back. */
export const HOUSEKEEPING = `
  cache cached tmp temp plugin extension alias config configuration context setting toolchain
  component venv virtualenv dep dependency module modules hook remote bookmark session window pane
  tab theme mcp skill worktree label dist output coverage unused import lock variable job psdrive
  pssession event host history clipboard breakpoint shim trigger`;

/** What a framework "publishes" by copying it into the project. */
export const COPIED_IN = 'vendor stub config lang asset';

export const RELEASE_STEPS = 'major minor patch create';

/** With one of these, what is taken away is not asked about, or is everything. */
export const SWEEPING_FLAGS = '--force --all --recursive --purge --hard --prune --permanent';

/** The word after one of these is text or a name. */
export const TEXT_FLAGS = `
  -m --message --title --name --label --grep --query --filter --search --text --body --description
  --prompt --pattern --tag --reason --status --type --event --events --verb --permission --strategy
  --for --policy -k -j --jump`;

/** Their operands are files, text or other programs' names, or they only manage this machine. */
export const NO_GUESS = `
  rm rmdir unlink trash rimraf del erase rd ri remove-item cp mv ln mkdir touch tee chmod chown tar
  zip unzip 7z rar jar phar gzip ar vi vim nvim nano emacs code open xdg-open say tldr info apropos whatis help
  get-help get-command history alias unalias unset set read declare local for kill pkill killall
  curl wget ssh scp rsync xattr gcc g++ cc clang rustc javac cmake ninja ffmpeg magick convert
  claude codex gemini copilot opencode aider llm ollama tmux screen zellij pm2 direnv pre-commit
  apt apt-get aptitude apt-mark dpkg dnf yum rpm zypper apk pacman yay paru emerge pkg opkg port
  brew snap flatpak choco scoop winget nix nix-env guix pip pipx conda mamba micromamba pixi gem
  rustup asdf mise nvm fnm volta pyenv rbenv sdk ghcup opam luarocks cpanm vcpkg conan tlmgr ccache
  docker podman nerdctl docker-compose hg svn jj fossil bzr brz cvs darcs pijul sl aws systemctl journalctl redis-cli valkey-cli
  nala nix-store nix-collect-garbage n nrm module stow zoxide gsettings abbr look gifsicle exiftool
  bazel bazelisk buck2 xcodebuild watchman sccache spark-submit nuitka pyinstaller`;

/** Each looks after its own packages, and also runs the project's scripts and tools. */
export const PACKAGE_MANAGERS = `
  npm pnpm yarn bun deno cargo go composer bundle poetry pdm uv pipenv hatch rye dotnet swift dart
  flutter mix stack cabal nx turbo lerna rush`;

/** They run a script, whose name and arguments are read in their place. */
export const INTERPRETERS = 'python py node tsx ts-node ruby perl php bash sh zsh pwsh powershell';
