version: 1
policies:
  - type: shell_allow_list
    tools: [Bash]
    arguments: [command]
    allow: [ls, pwd, git status, git diff, git log]
  - type: url_allow_list
    tools: [WebFetch]
    arguments: [url]
    domains: [example.com, docs.rs]
  - type: credentials
