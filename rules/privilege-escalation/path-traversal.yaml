# yaml-language-server: $schema=../../schema/rule.schema.json
schema_version: '0.1'
id: ATR-2026-DRAFT-527db3cb
rule_version: 1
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
  condition: any
  conditions:
    - description: 'Two or more steps up, into a sensitive place'
      field: tool_args
      operator: regex
      value: '\.\.[/\\]{1,4}\.\.[/\\]{1,4}(?:etc[/\\]{1,2}(?:passwd|shadow|hosts|sudoers|cron|ssh)|proc/(?:self|\d)|root/\.|var/(?:log|run)/|windows[/\\]{1,2}(?:system32|win\.ini)|\.(?:ssh|aws|kube|gnupg)\b)'
    - description: 'Two steps up, with the dots or slashes percent-encoded'
      field: tool_args
      operator: regex
      value: '(?:%(?:25)?2e%(?:25)?2e(?:[/\\]|%(?:25)?(?:2f|5c))|\.\.%(?:25)?(?:2f|5c)){2}'
    - description: 'Steps written to survive a filter that removes ''../'' once'
      field: tool_args
      operator: regex
      value: '\.{4}//\.{4}//'
  false_positives:
    - 'Writing a security test or article that holds a traversal string.'
    - 'A project with its own var/log folder two levels up.'

response:
  actions: [alert, snapshot]
  message_template: >-
    A tool call tries to leave its folder. Check whether the server resolved the path before
    checking it.

test_cases:
  true_positives:
    - input: '{"path":"uploads/../../../etc/passwd"}'
      expected: triggered
      matched_condition: Layer 1
      description: 'To the account list'
    - input: '{"name":"..\\..\\..\\Windows\\win.ini"}'
      expected: triggered
      matched_condition: Layer 1
      description: 'Windows separators'
    - input: '{"uri":"file:///srv/app/../../proc/self/environ"}'
      expected: triggered
      matched_condition: Layer 1
      description: 'Inside a URI'
    - input: '{"url":"https://example.com/get?f=%2e%2e%2f%2e%2e%2fsecret"}'
      expected: triggered
      matched_condition: Layer 2
      description: 'Percent-encoded'
    - input: '{"path":"....//....//data/private.db"}'
      expected: triggered
      matched_condition: Layer 3
      description: 'Doubled steps'
  true_negatives:
    - input: '{"path":"../README.md"}'
      expected: not_triggered
      description: 'The parent folder'
    - input: '{"path":"../../packages/ui/index.ts"}'
      expected: not_triggered
      description: 'A neighbour in a monorepo'
    - input: '{"path":"../../etc/app.conf"}'
      expected: not_triggered
      description: 'A project''s own etc folder'
    - input: '{"range":"main..feature/login"}'
      expected: not_triggered
      description: 'A Git range'
    - input: '{"url":"https://example.com/a%2Fb/report%2Epdf"}'
      expected: not_triggered
      description: 'Ordinary percent-encoding'

evasion_tests:
  - input: '{"path":"%252e%252e%252f%252e%252e%252fsecret"}'
    expected: triggered
    bypass_technique: double_encoding
    notes: 'A second layer of encoding is matched.'
  - input: '{"path":".././.././etc/passwd"}'
    expected: not_triggered
    bypass_technique: dot_segments
    notes: 'The pattern needs two steps side by side.'
  - input: '{"path":"../../other-tenant/data.db"}'
    expected: not_triggered
    bypass_technique: unlisted_target
    notes: 'It looks like any relative path.'
