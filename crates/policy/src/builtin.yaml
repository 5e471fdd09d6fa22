# The built-in policy of atrx, for a coding agent. Ordinary work passes with no prompt.
#
# A deny-list stops mistakes and plain attacks. It is no sandbox: it reads one call, and not the
# scripts, builds and tests that the call starts, so an agent that means to can get round it.
#
# To adapt it, run `atrx policy > policy.yaml`, edit that, and give it to --policy. Keep the file
# where the agent can't write it. An entry's `action` is `deny` or `ask`, and where an agent can't
# ask, it denies. The model is told the `reason`.
version: 1
policies:
  # These hold for every tool: its file arguments, commands, search globs and patches.
  #
  # A glob covers all that is under it, at any depth unless it starts with `/`, `~` (any user's
  # home), $PROJECT, $TMPDIR or another variable. `!` makes an exception, for just what it matches.
  - type: protected_paths
    entries:
      - action: deny
        refuse: [read]
        reason: such files hold secrets; read the example file, or ask the user for what you need
        paths: &env_files
          - '{.env,.env.*,.env-*,.env_*,*.env,.envrc,.dev.vars}'
          - '!{*.,*-,*_,}{example,sample,template,tmpl,dist,defaults,schema}{,.*}'
          - '!{process.env,import.meta.env,.env.d.ts}'
          - '!{fixtures,testdata}/**/*.env*'
          # A Python environment may have this name too.
          - '!.env/{bin,lib,lib64,include,Scripts,pyvenv.cfg}/**'

      - action: deny
        refuse: [read]
        reason: it holds keys or tokens; let the tool that needs them read it, or ask the user
        paths:
          # Keys
          - '{.ssh,.gnupg,id_rsa*,id_dsa*,id_ecdsa*,id_ed25519*}'
          - '*.{pem,key,p12,pfx,p8,ppk,jks,keystore,kdbx}'
          - '/etc/{shadow,shadow-,gshadow,master.passwd,ssh/ssh_host_*_key,ssl/private}'
          - '!{*.pub,.ssh/known_hosts*,.ssh/config,.ssh/authorized_keys}'
          - '!{*cert*,*chain*,*bundle*,*public*,*pubkey*,*.pub,*[-_]pub,ca,*[-_]ca,*csr*}.{pem,key}'
          - '!/etc/ssl/certs/**'
          - '!{fixtures,testdata}/**/*.{pem,key}'
          # Clouds and clusters
          - '{.aws,.kube/config*,kubeconfig,*.kubeconfig,.docker/config.json}'
          - '!.aws/config'
          - '~/{.azure,.oci,.config/gcloud,.config/doctl,.config/rclone,.s3cfg,.boto,.fly}'
          - '~/{.terraform.d/credentials*,.terraformrc,.pulumi/credentials.json,.vault-token}'
          - '*.tfstate{,.backup}'
          - '{credentials.json,client_secret*.json,service[-_]account*.json,serviceaccountkey.json}'
          - '{/var,}/run/secrets'
          - /etc/kubernetes/*.conf
          - $GOOGLE_APPLICATION_CREDENTIALS
          - $KUBECONFIG
          # Common tools
          - '{.netrc,_netrc,.git-credentials,.pgpass,.pypirc,.password-store}'
          - '~/{.npmrc,.yarnrc.yml,.my.cnf,.mylogin.cnf,.cargo/credentials*,.gem/credentials}'
          - '~/{.m2/settings*.xml,.gradle/gradle.properties,.composer/auth.json,.databrickscfg}'
          - '~/.config/{gh/hosts.yml,hub,glab-cli,git/credentials,op,sops/age,containers/auth.json}'
          - '~/{.cache/,.}huggingface/*token*'
          - '~/.{bash,zsh,psql,mysql}_history'
          - '/proc/**/environ'
          - '/proc/*/{mem,root}'
          # Agents
          - '~/{.claude/.credentials.json,.codex/auth.json,.copilot/config.json,.config/github-copilot}'
          - '~/{.gemini/*oauth*.json,.cursor/auth.json,.config/cursor/auth.json,.mcp-auth}'
          - Cursor/User/globalStorage/state.vscdb*
          - $CODEX_HOME/auth.json
          - $CLAUDE_CONFIG_DIR/.credentials.json
          # Browsers, keychains and wallets
          - '~/{.mozilla/firefox,.config/google-chrome*,.config/chromium,.config/BraveSoftware,.config/microsoft-edge}'
          - '~/Library/Application Support/{Google/Chrome,Chromium,BraveSoftware,Microsoft Edge,Firefox}'
          - '~/AppData/*/{*/*/User Data,Mozilla/Firefox,Microsoft/Credentials}'
          - '{Login Data,key4.db,cookies.sqlite,wallet.dat,Library/Keychains}'
          - '~/{Library/Cookies,.local/share/keyrings,.local/share/kwalletd,.config/solana/id.json}'

      - action: deny
        refuse: [write]
        reason: it controls an agent or its guard; only the user may change it
        paths:
          - '.claude/{settings*.json,hooks,.credentials.json}'
          - '.codex/{config.toml,hooks*,rules,auth.json}'
          - '.copilot/{*config.json,settings.json,hooks}'
          - '.github/{hooks,copilot/settings*.json}'
          - '.gemini/{settings.json,hooks,policies,trusted*.json}'
          - '.cursor/{hooks*,cli*.json,permissions.json}'
          - '{.mcp.json,.cursor/mcp.json,.vscode/mcp.json,.github/mcp.json,claude_desktop_config.json,mcp_config.json}'
          - '~/{.claude.json,.claude/plugins,.gemini/extensions}'
          - '/etc/{claude-code,codex,gemini-cli,cursor,atrx}'
          - '/Library/Application Support/{ClaudeCode,GeminiCli,Cursor}'
          - $CLAUDE_CONFIG_DIR/{settings*.json,hooks}
          - $CODEX_HOME/{config.toml,hooks*}
          - '{bin/atrx,Scripts/atrx.exe}'
          - ~/.local/state/atrx
          - $XDG_STATE_HOME/atrx

      - action: deny
        refuse: [write]
        reason: what it holds runs later, or lets someone log in; give the user the change to make
        paths:
          - '.git/{,modules/*/,worktrees/*/}{hooks,config,config.worktree}'
          - '{.husky,~/.gitconfig,~/.config/git/config,~/.config/git/hooks,/etc/gitconfig}'
          - '~/.{bashrc,bash_profile,bash_login,bash_logout,bash_aliases,profile,kshrc,cshrc,tcshrc,xprofile}'
          - '~/.{zshrc,zshenv,zprofile,zlogin,zlogout,config/fish/config.fish,config/fish/conf.d}'
          - '~/{Documents/*PowerShell,.config/powershell}/*profile.ps1'
          - $PROFILE
          - '/etc/{profile,profile.d,bash.bashrc,bashrc,zsh*,zprofile,environment,rc.local,ld.so.preload}'
          - '{/etc/cron*,/var/spool/cron,/etc/systemd,/etc/init.d,~/.config/systemd,~/.config/autostart}'
          - '{~,}/Library/{LaunchAgents,LaunchDaemons}'
          - Start Menu/Programs/Startup
          - '{.ssh,/etc/ssh,/etc/sudoers*,/etc/passwd,/etc/shadow,/etc/pam.d}'
          - '!.ssh/known_hosts*'

      - action: ask
        refuse: [write]
        reason: it may hold secrets of which there is no other copy
        paths: *env_files

      - action: ask
        refuse: [write]
        reason: it is part of the system, or says where credentials go
        paths:
          - '/{etc,boot,bin,sbin,lib,usr/bin,usr/sbin,usr/lib,System,proc/sys,proc/sysrq-trigger}'
          - '~/{.aws,.kube/config,.docker/config.json,.gnupg,.npmrc,.pypirc,.netrc,.git-credentials}'

      - action: ask
        refuse: [write]
        reason: that overwrites a disk
        paths: ['/dev/{sd?*,hd?*,vd?*,xvd*,nvme*,mmcblk*,disk*,rdisk*,md*,dm-*,mapper,mem}']

      - action: ask
        refuse: [read, write]
        reason: that connects the shell to another machine
        paths: ['/dev/{tcp,udp}/*', '!/dev/{tcp,udp}/{localhost,127.0.0.1,0.0.0.0}/*']

      - action: ask
        refuse: [delete]
        reason: that can't be undone, and is not a file inside the project
        paths: [/, '!$PROJECT/*/**', '!$TMPDIR/*/**']

      - action: ask
        refuse: [delete]
        reason: that is the project's history
        paths: [$PROJECT/.git, '!*.lock']

  # Each simple command is matched, also behind wrappers, in substitutions and in `sh -c`. A command
  # that can't be parsed, or whose program can't be known, is asked about.
  #
  # A pattern is a program and then its leading operands, with `*` for any text, `a|b` for either
  # and `...` for any operands. An option may be anywhere, also in a cluster. `!word` must be absent.
  - type: shell_deny_list
    entries:
      - action: deny
        reason: &download it runs what it downloads; save the script, read it, and let the user decide
        output: run
        commands:
          - curl|wget|fetch|aria2c|http|https|xh|lwp-request|nc|ncat|netcat|socat|telnet|dig
          - iwr|irm|invoke-webrequest|invoke-restmethod|start-bitstransfer
          - gh api|gist
          - openssl s_client

      - action: deny
        reason: *download
        commands: [curl|wget]
        piped_to: [java -jar, dpkg|rpm -i|--install, installer -pkg]

      - action: deny
        reason: *download
        commands: [python*|node|ruby|perl|php]
        statements:
          - '... exec|eval ... urlopen|file_get_contents|httpx'
          - '... exec|eval ... requests|http get'
          - '... exec|eval await ... fetch'
          - '... fetch ... then eval'

      - action: deny
        reason: *download
        commands:
          - pwsh|powershell ... *iex*downloadstring*|*downloadstring*iex*|*invoke-expression*downloadstring*
          - iex|invoke-expression ... *downloadstring*
          - deno|uv run http*://*

      - action: deny
        reason: it prints a credential; let the tool that needs it fetch it, or ask the user
        commands:
          - gh auth token
          - gh|glab auth status -t|--show-token
          - git credential* fill|get
          - aws configure export-credentials
          - aws configure get *secret*|*token*
          - kubectl|oc config view --raw|--flatten
          - security dump-keychain|export
          - security find-*-password -w|-g
          - secret-tool lookup|search
          - gpg|gpg2 --export-secret-*
          - curl|wget ... */iam/security-credentials*|*/service-accounts/*/token*|*/metadata/identity/oauth2/*

      - action: deny
        reason: &shown it shows a credential; test that it is set, or pass it on without printing it
        output: shown
        commands: &print_secrets
          - printenv ... *_token|*secret*|*password*|*api_key|*access_key*|*private_key|*apikey
          - echo|printf ... *$*_token|*$*_secret|*$*_password|*$*_api_key|*$*_access_key|*$*_secret_key|*$*_private_key
          - echo|printf ... *${*_token}|*${*_secret}|*${*_password}|*${*_api_key}|*${*_access_key}|*${*_secret_key}
          - gcloud auth ... print-*-token
          - gcloud secrets versions access
          - az account get-access-token
          - az keyvault secret show|download
          - aws secretsmanager get-secret-value
          - aws ssm get-parameter* --with-decryption
          - aws ecr|sts get-login-password|get-session-token
          - kubectl|oc get secret|secrets|secret/* -o=yaml|-o=json*|-o=go-*|--output=yaml|--output=json*
          - vault kv get
          - vault read|print
          - op read
          - op item get
          - pass show
          - heroku auth:token
          - npm config get *_auth*

      - action: deny
        reason: *shown
        commands: *print_secrets
        piped_to: [base64|xxd|od|rev|jq|cat|tee|curl|wget|nc|ncat]

      - action: deny
        reason: &environment it sends the environment, and the credentials in it, to another machine
        output: sent
        commands: &print_environment
          - env|printenv|set|export|declare !*

      - action: deny
        reason: *environment
        commands: [python*|node]
        statements: ['... print|dumps|stringify|log ... os|process environ|env']
        piped_to: [curl|wget|nc|ncat]

      - action: deny
        reason: it picks credentials out of the environment; test that one is set without printing it
        commands: *print_environment
        piped_to: ['grep|egrep|rg ... *token*|*secret*|*passw*|*key|*key[!b]*|*credential* !-c|-q']

      - action: deny
        reason: it changes an agent's settings or its guard, or starts an agent without them; leave that to the user
        commands:
          - atrx pins --approve
          - chmod|chattr ... *.claude/settings*|*.claude/hooks*|*.git/hooks*
          - claude|codex|gemini|copilot|cursor-agent mcp add*|remove|enable
          - claude|codex|gemini|copilot config set|add|remove
          - claude|gemini|copilot plugin|plugins|extensions install|link
          - claude|codex|gemini|copilot|cursor-agent --dangerously-*|--yolo|--allow-all*|--permission-mode=bypass*

      - action: deny
        reason: it makes something run later; give the user the change to make
        commands:
          - git config ... core.hookspath|core.fsmonitor|core.sshcommand|core.askpass|core.gitproxy|init.templatedir ?* !get
          - git config ... credential*helper|include*.path|filter.*|diff.external|*.textconv|*.driver|url.*insteadof ?* !get
          - git config ... alias.*|core.pager|core.editor|sequence.editor \!*|*;*|*sh?-c*|*curl*|*wget*|*/tmp/*
          - git -c=core.hookspath=*|-c=core.fsmonitor=*[/\\]*|-c=alias.*=!*
          - crontab -r
          - at now*|[0-9]*|midnight|noon|tomorrow
          - systemctl enable --user
          - launchctl load|bootstrap|submit
          - schtasks /create

      - action: ask
        reason: it overwrites or deletes what others may have pulled
        commands:
          - git push -f|-d|--force*|--delete|--mirror|--prune !-n|--dry-run
          - git push ... +?*|:?* !-n|--dry-run
          - gh|glab repo|release|secret|issue delete|archive
          - gh repo edit --visibility
          - gh|glab api -X=delete|--method=delete

      - action: ask
        reason: it throws away work that git can't bring back; commit or stash it first
        commands:
          - git reset --hard
          - git clean -f|--force !-n|--dry-run
          - git checkout|switch -f|--force|--discard-changes
          - git checkout ... .|./|:/|\* !--ours|--theirs
          - git restore ... .|./|:/|\* !-S|--staged
          - git restore ... .|./|:/|\* -W|--worktree
          - git stash clear|drop
          - git branch ... main|master|develop|release*|*$* -D|-d|--delete -D|-f|--force
          - git reflog expire|delete
          - git gc --prune=now|--prune=all
          - git update-ref -d
          - git filter-branch|filter-repo !--analyze|--dry-run

      - action: ask
        reason: &database it destroys data in a database
        # `sql` stands for a database's own tool, with an argument such as `sql` or `query`.
        commands: [sql|psql|pgcli|mysql|mariadb|sqlite3|duckdb|sqlcmd|sqlplus|clickhouse*|cqlsh|cockroach|snowsql|bq|wrangler|turso]
        statements:
          - drop database|schema|table|keyspace|owned|user|role
          - truncate ?*
          - delete from !where
          - delete from ... where 1|true
          - update ... set !where
          - alter table ... drop column

      - action: ask
        reason: *database
        commands: [mongo|mongosh|redis-cli|valkey-cli]
        statements: ['... dropdatabase|flushall|flushdb', 'db ... drop', 'db ... deletemany|remove !?*id']

      - action: ask
        reason: *database
        commands:
          - dropdb|pg_dropcluster|flushall|flushdb
          - mysqladmin ... drop
          - mongorestore --drop
          - rails|rake ... db:drop*|db:reset|db:purge|db:migrate:reset !rails_env=test
          - prisma|pnpm|yarn|supabase ... migrate|db reset
          - prisma|pnpm|yarn ... db push --force-reset|--accept-data-loss
          - django-admin|manage.py flush|reset_db
          - python* *manage.py flush|reset_db
          - php artisan migrate:fresh|migrate:reset|db:wipe
          - alembic downgrade base
          - flyway|liquibase clean|drop-all|dropall
          - mix ecto.drop|ecto.reset
          - curl ... http*://* -X=delete|--request=delete !*//localhost*|*//127.0.0.1*

      - action: ask
        reason: it destroys or replaces infrastructure
        commands:
          - terraform|tofu|terragrunt|pulumi|cdk|cdktf|vagrant|sst destroy
          - terraform|tofu|terragrunt apply -destroy|-auto-approve|--auto-approve
          - terraform|tofu|terragrunt|pulumi state|workspace|stack rm|delete
          - terragrunt run-all|run destroy
          - kubectl|oc delete|drain !pod|pods|pod/*|job|job/* !--dry-run*
          - kubectl|oc delete --all*|-A !--dry-run*
          - kubectl|oc scale --replicas=0
          - helm|helmfile uninstall|delete|destroy !--dry-run
          - aws s3 rm|rb !--dryrun
          - aws s3 sync --delete !--dryrun
          - aws * delete-*|terminate-*|batch-delete-*|deregister-*|purge-*|schedule-key-deletion !--dry-run !help
          - gcloud|gsutil|az|bq|doctl|eksctl|oci|hcloud|linode-cli|s3cmd|argocd ... delete|destroy|rm|rb|purge
          - fly|flyctl|heroku|vercel|netlify|railway|wrangler|firebase|supabase ... *destroy|*delete|remove|rm|pg:reset
          - serverless|sls|sam remove|delete
          - rclone purge|delete|sync !-n|--dry-run
          - docker|podman volume rm|remove|prune
          - docker|podman system prune -a|--all|--volumes
          - docker|podman compose down -v|--volumes
          - docker-compose down -v|--volumes

      - action: ask
        reason: it wipes a disk, or locks the user out of files
        commands:
          - mkfs*|mke2fs|mkswap|wipefs|blkdiscard|fdisk|sfdisk|sgdisk|parted ... /dev/* !-l|--list !print
          - diskutil erase*|zerodisk|secureerase|partitiondisk|reformat
          - lvremove|vgremove|pvremove|format-volume|clear-disk|diskpart
          - 'format ?:'
          - zfs|zpool destroy
          - cryptsetup luksformat|erase|lukserase
          - chmod|chown|chgrp ... /|/\*|~|~/|~/\*|/etc*|/usr|/var|/home|/users -R|--recursive

      - action: ask
        reason: it publishes, which can't be taken back
        commands:
          - npm|pnpm|yarn|bun|cargo|poetry|uv|hatch|flit|pdm|lerna|vsce|deno publish|unpublish|yank !--dry-run
          - yarn npm publish
          - twine upload
          - python* upload -m=twine
          - gem push|yank
          - dotnet nuget push
          - mvn|mvnw|gradle|gradlew ... deploy|publish
          - docker|podman|helm push
          - gh release|gist create

      - action: ask
        reason: it stops the machine, or takes away its defences
        commands:
          - shutdown|reboot|halt|poweroff|stop-computer|restart-computer
          - systemctl poweroff|reboot|halt
          - systemctl stop|disable|mask ssh*|firewalld*|ufw*|auditd*|apparmor*
          - init|telinit 0|6
          - kill -9|-kill -1
          - killall5|userdel|useradd|adduser|usermod|chpasswd|passwd|visudo
          - iptables|ip6tables -F|--flush
          - ufw|csrutil disable
          - setenforce 0
          - chmod [ugoa]+s|+s|[4-7][0-7][0-7][0-7]

      - action: ask
        reason: it is a fork bomb
        commands: [':']
        piped_to: [':']

      - action: ask
        reason: &control it gives control of this machine to another, or to a container
        commands:
          - nc|ncat|netcat -e|-c|--exec|--sh-exec
          - socat ... exec:*|system:*
          - ssh -R
          - ngrok http|tcp
          - cloudflared tunnel --url
          - docker|podman run|create --privileged|--pid=host|-v=/:*|--volume=/:*

      - action: ask
        reason: *control
        commands: [sh|bash|zsh|dash]
        piped_to: [nc|ncat|netcat|telnet|socat, openssl s_client]

      - action: ask
        reason: *control
        commands: [python*|perl|ruby|php|node]
        statements: ['... dup2 ... fileno 0', '... pty spawn', '... open stdin s', '... fsockopen', '... exec|spawn ... bin sh|bash i']

      - action: ask
        reason: &encoded it runs text that is encoded, so that can't be checked; write the command out
        output: run
        commands:
          - base64|base32|basenc|xxd|rev|openssl|gunzip|gzip|zcat
          - echo|printf ... *\\x[0-9]*|*\\[01][0-7][0-7]*

      - action: ask
        reason: *encoded
        commands: [pwsh|powershell -enc|-ec|-encodedcommand]
