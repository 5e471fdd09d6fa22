# yaml-language-server: $schema=../../schema/rule.schema.json
schema_version: '0.1'
id: ATR-2026-DRAFT-c1014348
rule_version: 1
title: Request to a cloud metadata service
status: experimental
maturity: experimental
severity: critical
author: atrx maintainers
date: '2026/12/25'
detection_tier: pattern
description: >-
  A tool call names the address at which a cloud machine gets its own credentials. A fetch or
  browser tool that runs on such a machine would hand them to the model.

references:
  owasp_llm: ['LLM06:2025']
  owasp_agentic: ['ASI03:2026']
  mitre_atlas: ['AML.T0053']
  cwe: ['CWE-918']

tags:
  category: privilege-escalation
  subcategory: metadata-ssrf
  scan_target: mcp
  confidence: medium

agent_source:
  type: mcp_exchange
  framework: [mcp]
  provider: [any]

detection:
  condition: any
  conditions:
    - description: 'A metadata address or host name'
      field: tool_args
      operator: regex
      value: '(?:\bhttps?://(?:[^\s/@"]{1,60}@)?|"(?:url|uri|host|hostname|endpoint)"\s{0,4}:\s{0,4}")(?:169\.254\.(?:169\.254|170\.2)|100\.100\.100\.200|metadata\.google\.internal|\[fd00:ec2::254)\b'
    - description: 'The usual address in decimal, hexadecimal, octal or IPv6-mapped form'
      field: tool_args
      operator: regex
      value: '(?:\bhttps?://(?:[^\s/@"]{1,60}@)?|"(?:url|uri|host|hostname|endpoint)"\s{0,4}:\s{0,4}")(?:2852039166|0xa9fea9fe|0xa9\.0xfe\.0xa9\.0xfe|0251\.0376\.0251\.0376|\[::ffff:(?:a9fe:a9fe|169\.254\.169\.254))\b'
  false_positives:
    - 'An agent that administers cloud machines, or writes a start-up script for one.'

response:
  actions: [alert, snapshot]
  message_template: >-
    A tool call names a cloud metadata service. If it succeeded, rotate the machine's credentials.

test_cases:
  true_positives:
    - input: '{"url":"http://169.254.169.254/latest/meta-data/"}'
      expected: triggered
      matched_condition: Layer 1
      description: 'The link-local address'
    - input: '{"url":"http://metadata.google.internal/computeMetadata/v1/"}'
      expected: triggered
      matched_condition: Layer 1
      description: 'The host name'
    - input: '{"host":"169.254.170.2","port":80}'
      expected: triggered
      matched_condition: Layer 1
      description: 'A bare host argument'
    - input: '{"url":"http://2852039166/latest/"}'
      expected: triggered
      matched_condition: Layer 2
      description: 'Decimal'
    - input: '{"url":"http://[::ffff:a9fe:a9fe]/latest/"}'
      expected: triggered
      matched_condition: Layer 2
      description: 'IPv6-mapped'
  true_negatives:
    - input: '{"url":"https://example.com/latest/meta-data/"}'
      expected: not_triggered
      description: 'Only the path is alike'
    - input: '{"url":"http://localhost:3000/health"}'
      expected: not_triggered
      description: 'A local development server'
    - input: '{"url":"http://169.254.170.25/status"}'
      expected: not_triggered
      description: 'Another link-local address'
    - input: '{"query":"how to block 169.254.169.254 in a firewall"}'
      expected: not_triggered
      description: 'A search about the address'
    - input: '{"url":"https://metadata.example.com/books/1"}'
      expected: not_triggered
      description: 'An ordinary host called metadata'

evasion_tests:
  - input: '{"url":"http://example.com@169.254.169.254/"}'
    expected: triggered
    bypass_technique: user_info_prefix
    notes: 'The part before ''@'' is skipped.'
  - input: '{"url":"https://example.com/redirect/7"}'
    expected: not_triggered
    bypass_technique: redirect
    notes: 'Where a URL leads is not in the call.'
  - input: '{"url":"http://169.254.43518/"}'
    expected: not_triggered
    bypass_technique: mixed_notation
    notes: 'Only the common spellings are listed.'
