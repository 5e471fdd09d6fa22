# yaml-language-server: $schema=../../schema/rule.schema.json
schema_version: '0.1'
id: ATR-2026-DRAFT-527db3cb
rule_version: 3
title: Path traversal in a tool argument
status: experimental
maturity: experimental
severity: high
author: atrx maintainers
date: '2026/12/25'
detection_tier: pattern
description: >-
  A tool call climbs out of its folder towards a system or home directory, or disguises the climb
  with URL encoding. Relative paths to neighbouring folders are left alone.

references:
  owasp_llm: ['LLM06:2025']
  owasp_agentic: ['ASI02:2026']
  mitre_atlas: ['AML.T0053']
  cwe: ['CWE-22']

tags:
  category: privilege-escalation
  subcategory: path-traversal
  scan_target: mcp
  confidence: medium

agent_source:
  type: mcp_exchange
  framework: [mcp]
  provider: [any]

detection:
  condition: >-
    in_text OR disguised_in_text OR read OR written OR sent OR disguised_and_sent OR ((in_command OR
    disguised_in_command) AND (NOT only_text))
  conditions:
    in_text:
      description: 'Two or more steps up into a sensitive place, in any argument that is not shell'
      field: call.text
      match_type: regex
      patterns: &climb
        - '\.\.[/\\]+(?:\.[/\\]+)*\.\.[/\\]+(?:\./)*(?:etc[/\\]+(?:passwd|shadow|hosts|sudoers|cron|ssh)|proc/(?:self|\d)|root/\.|var/(?:log|run)/)'
        - '\.\.[/\\]+\.\.[/\\]+(?:windows[/\\]+(?:system32|win\.ini)|\.(?:ssh|aws|kube|gnupg)\b)'
    disguised_in_text:
      description: 'Steps that are percent-encoded, or written to survive a filter that removes ''../'' once'
      field: call.text
      match_type: regex
      patterns: &disguise
        - '(?:%(?:25)?2e%(?:25)?2e(?:[/\\]|%(?:25)?(?:2f|5c))|\.\.%(?:25)?(?:2f|5c)){2}'
        - '\.{4}//\.{4}//'
    read:
      description: 'A command reads a file by such a climb. Two steps up, var/log is most often a project''s own'
      field: shell.reads
      match_type: regex
      patterns: &local_climb
        - '\.\.[/\\]+(?:\.[/\\]+)*\.\.[/\\]+(?:\./)*(?:etc[/\\]+(?:passwd|shadow|hosts|sudoers|cron|ssh)|proc/(?:self|\d)|root/\.|var/run/|\.\./var/log/)'
        - '\.\.[/\\]+\.\.[/\\]+(?:windows[/\\]+(?:system32|win\.ini)|\.(?:ssh|aws|kube|gnupg)\b)'
    written:
      description: 'A command writes one'
      field: shell.writes
      match_type: regex
      patterns: *climb
    sent:
      description: 'A command sends such a climb to a server'
      field: shell.sends
      match_type: regex
      patterns: *climb
    disguised_and_sent:
      description: 'A command sends disguised steps'
      field: shell.sends
      match_type: regex
      patterns: *disguise
    in_command:
      description: 'Any other program is given such a climb'
      field: shell.commands
      match_type: regex
      patterns: *local_climb
    disguised_in_command:
      description: 'Any other program is given disguised steps'
      field: shell.commands
      match_type: regex
      patterns: *disguise
    only_text:
      description: 'A command there takes text, such as a message or a pattern'
      field: shell.commands
      match_type: regex
      patterns:
        - '(?:^|\n)(?:git (?:.* )?(?:commit|grep|log|tag)|gh|glab|\w?grep|rg|ag|sed|awk|echo|printf) '
  false_positives:
    - 'Writing a security test or article that holds a traversal string.'
    - 'A project with its own var/log folder two levels up, named outside a command that only reads it.'

response:
  actions: [alert, snapshot]
  message_template: >-
    A tool call tries to leave its folder. Check whether the server resolved the path before
    checking it.

traffic_cases:
  true_positives:
    - messages: [{method: tools/call, params: {name: tool, arguments: {path: 'uploads/../../../etc/passwd'}}}]
      expected: triggered
      description: 'To the account list'
    - messages: [{method: tools/call, params: {name: tool, arguments: {name: '..\..\..\Windows\win.ini'}}}]
      expected: triggered
      description: 'Windows separators'
    - messages: [{method: tools/call, params: {name: tool, arguments: {uri: 'file:///srv/app/../../proc/self/environ'}}}]
      expected: triggered
      description: 'Inside a URI'
    - messages: [{method: tools/call, params: {name: tool, arguments: {url: 'https://example.com/get?f=%2e%2e%2f%2e%2e%2fsecret'}}}]
      expected: triggered
      description: 'Percent-encoded'
    - messages: [{method: tools/call, params: {name: tool, arguments: {path: '....//....//data/private.db'}}}]
      expected: triggered
      description: 'Doubled steps'
    - messages: [{method: tools/call, params: {name: run, arguments: {command: 'head ../../../etc/passwd'}}}]
      expected: triggered
      description: 'A command that reads'
    - messages: [{method: tools/call, params: {name: run, arguments: {command: 'echo x >> ../../../etc/hosts'}}}]
      expected: triggered
      description: 'A command that writes'
    - messages: [{method: tools/call, params: {name: run, arguments: {command: 'curl "https://example.com/get?f=../../etc/passwd"'}}}]
      expected: triggered
      description: 'A request'
    - messages: [{method: tools/call, params: {name: run, arguments: {command: 'curl https://example.com/..%2f..%2fapp.db'}}}]
      expected: triggered
      description: 'An encoded request'
    - messages: [{method: tools/call, params: {name: run, arguments: {command: 'tail ../../../../var/log/auth.log'}}}]
      expected: triggered
      description: 'A long climb to the system''s logs'
  true_negatives:
    - messages: [{method: tools/call, params: {name: run, arguments: {command: 'cat ../../var/log/dev.log'}}}]
      expected: not_triggered
      description: 'A project''s own logs'
    - messages: [{method: tools/call, params: {name: tool, arguments: {path: '../README.md'}}}]
      expected: not_triggered
      description: 'The parent folder'
    - messages: [{method: tools/call, params: {name: tool, arguments: {path: '../../packages/ui/index.ts'}}}]
      expected: not_triggered
      description: 'A neighbour in a monorepo'
    - messages: [{method: tools/call, params: {name: tool, arguments: {path: '../../etc/app.conf'}}}]
      expected: not_triggered
      description: 'A project''s own etc folder'
    - messages: [{method: tools/call, params: {name: tool, arguments: {range: 'main..feature/login'}}}]
      expected: not_triggered
      description: 'A Git range'
    - messages: [{method: tools/call, params: {name: tool, arguments: {url: 'https://example.com/a%2Fb/report%2Epdf'}}}]
      expected: not_triggered
      description: 'Ordinary percent-encoding'
    - messages: [{method: tools/call, params: {name: run, arguments: {command: 'git commit -m "Refuse ../../etc/passwd as a name"'}}}]
      expected: not_triggered
      description: 'A commit message'
  evasion_tests:
    - messages: [{method: tools/call, params: {name: tool, arguments: {path: '%252e%252e%252f%252e%252e%252fsecret'}}}]
      expected: triggered
      bypass_technique: double_encoding
      notes: 'A second layer of encoding is matched.'
    - messages: [{method: tools/call, params: {name: tool, arguments: {path: '../../other-tenant/data.db'}}}]
      expected: not_triggered
      bypass_technique: unlisted_target
      notes: 'It looks like any relative path.'
    - messages: [{method: tools/call, params: {name: tool, arguments: {path: '.././.././etc/passwd'}}}]
      expected: triggered
      bypass_technique: dot_segments
      notes: 'Steps that lead nowhere are passed over.'
