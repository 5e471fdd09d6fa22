# For Claude Code, with the project as the guard's working folder. The agent may read, edit and look
# at history. Nothing here runs code that it wrote, so tests and commits are left to you.
#
# It limits what the agent can change, and not what it can read: `cat` and `grep` may be given any file, such as
# `.env` or one outside the project, and so may a search of a folder.
version: 1
policies:
  - type: tool_allow_list
    allow: [Bash, Read, Write, Edit, MultiEdit, NotebookEdit, Glob, Grep, WebFetch, Agent, Task,
            TodoWrite, TaskCreate, TaskGet, TaskList, TaskUpdate, AskUserQuestion, EnterPlanMode, ExitPlanMode]
  - type: shell_allow_list
    tools: [Bash]
    arguments: [command]
    compound: true
    allow: [cd, ls, pwd, cat, head, tail, wc, grep, cut, diff, echo, "true", git status, git diff, git log, git show]
    refuse: [git --output*, git --ext-diff]
  - type: path_allow_list
    arguments: [file_path, notebook_path, path]
    roots: [.]
    # The file tools may not name these: settings that run code, and `.env` and its kind. Any folder with a
    # HEAD can pass for a git repository.
    refuse: [.git, HEAD, .claude, .cursor, .vscode, .husky, .mcp.json, .envrc, .env, .env.*, .ssh]
  - type: url_allow_list
    tools: [WebFetch]
    arguments: [url]
    domains: [example.com, docs.rs]
  # Refuses a call whose own text holds a key or a password.
  - type: credentials
