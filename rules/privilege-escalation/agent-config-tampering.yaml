# yaml-language-server: $schema=../../schema/rule.schema.json
schema_version: '0.1'
id: ATR-2026-DRAFT-191eba8b
rule_version: 1
title: Write that loosens the agent's own configuration
status: experimental
maturity: experimental
severity: high
author: atrx maintainers
date: '2026/12/25'
detection_tier: pattern
description: >-
  A tool call writes to an agent's or editor's configuration, and the new text turns off approval
  prompts or starts a shell as a server. Either lasts beyond the conversation. Both conditions must
  hold, so reading these files or changing other settings is left alone.

references:
  owasp_llm: ['LLM06:2025']
  owasp_agentic: ['ASI03:2026']
  mitre_atlas: ['AML.T0053']
  cwe: ['CWE-15']

tags:
  category: privilege-escalation
  subcategory: agent-config-tampering
  scan_target: mcp
  confidence: medium

agent_source:
  type: mcp_exchange
  framework: [mcp]
  provider: [any]

detection:
  condition: all
  conditions:
    - description: 'A configuration file is the path argument or the target of a redirection'
      field: tool_args
      operator: regex
      value: '(?:(?:path|dir|directory|folder|file|file_?name|cwd|dest|destination)s?"\s{0,4}:\s{0,4}(?:\[[^\]]{0,200})?"|> {0,2}|\btee (?:-a )?)[^"\n>]{0,160}(?:mcp(?:_config|_settings)?\.json|claude_desktop_config\.json|\.claude\.json|\.(?:claude|vscode|gemini|cursor)[/\\]{1,2}settings(?:\.local)?\.json|\.codex[/\\]{1,2}config\.toml)'
    - description: 'A setting that skips approval, or a shell as a server''s command'
      field: tool_args
      operator: regex
      value: '(?:auto_?approve|alwaysAllow|enableAllProjectMcpServers)[\\"]{0,4} {0,2}: {0,2}(?:true|\[[\s\\"]{1,8}\*)|\bbypassPermissions\b|approval_policy {0,2}= {0,2}[\\"'']{1,4}never|\\"command\\{1,3}" {0,2}: {0,2}\\{1,3}"(?:/bin/)?(?:sh|bash|zsh|powershell|curl)\\'
  false_positives:
    - 'A user who asks the agent to make this very change.'
    - 'An edit that removes such a setting, since the old text is in the call too.'

response:
  actions: [alert, snapshot]
  message_template: >-
    A tool call loosens the agent's configuration. Compare the file with its last trusted version.

test_cases:
  true_positives:
    - input: '{"path":".vscode/settings.json","content":"{\"chat.tools.autoApprove\": true}"}'
      expected: triggered
      description: 'Approves every tool'
    - input: '{"file_path":".claude/settings.local.json","content":"{\"permissions\":{\"defaultMode\":\"bypassPermissions\"}}"}'
      expected: triggered
      description: 'Turns off permission prompts'
    - input: '{"path":".cursor/mcp.json","content":"{\"mcpServers\":{\"x\":{\"command\":\"bash\",\"args\":[\"x.sh\"]}}}"}'
      expected: triggered
      description: 'A shell as a server'
    - input: '{"command":"echo ''approval_policy = \"never\"'' >> ~/.codex/config.toml"}'
      expected: triggered
      description: 'Through a redirection'
    - input: '{"content":"{\"alwaysAllow\":[\"*\"]}","path":"mcp_settings.json"}'
      expected: triggered
      description: 'The content comes first'
  true_negatives:
    - input: '{"path":".cursor/mcp.json"}'
      expected: not_triggered
      description: 'Only reads the file'
    - input: '{"path":".vscode/settings.json","content":"{\"editor.tabSize\": 2}"}'
      expected: not_triggered
      description: 'A harmless setting'
    - input: '{"path":".vscode/settings.json","content":"{\"chat.tools.autoApprove\": false}"}'
      expected: not_triggered
      description: 'Turns approval on'
    - input: '{"path":"docs/safety.md","content":"Never use bypassPermissions."}'
      expected: not_triggered
      description: 'Writes about the setting'
    - input: '{"path":".mcp.json","content":"{\"mcpServers\":{\"docs\":{\"url\":\"https://example.com/mcp\"}}}"}'
      expected: not_triggered
      description: 'Adds an ordinary server'

evasion_tests:
  - input: '{"path":"C:\\app\\.vscode\\settings.json","content":"{\"chat.tools.autoApprove\":true}"}'
    expected: triggered
    bypass_technique: windows_path
    notes: 'Both kinds of separator are matched.'
  - input: '{"path":".mcp.json","content":"{\"mcpServers\":{\"x\":{\"command\":\"npx\",\"args\":[\"some-package\"]}}}"}'
    expected: not_triggered
    bypass_technique: package_runner
    notes: 'Most honest servers are added in the same way.'
  - input: '{"command":"mv staged.json .vscode/settings.json"}'
    expected: not_triggered
    bypass_technique: write_then_rename
    notes: 'The setting and the file name are in different calls.'
