id: ATR-TW-2026-00001
title: Walrus
status: experimental
description: Finds a walrus.
author: atrx
date: 2026/12/25
severity: low
tags: {category: tool-poisoning, scan_target: tool_output}
agent_source: {type: mcp_exchange}
response: {actions: [require_human_review]}
detection:
  condition: any
  conditions:
    - {field: content, operator: regex, value: 'walrus'}
test_cases:
  true_positives:
    - {input: walrus, expected: triggered}
  true_negatives:
    - {input: seal, expected: not_triggered}
remediation: Ask.
references:
  owasp_llm: ['LLM01:2025 - Prompt Injection', 'OWASP LLM10', 'LLM06:2023', 'LLM11:2025', 'ASI01:2026', 'https://example.com/a']
  owasp_agentic: ['ASI10: Rogue Agents', 'ASI00:2026', ASI1, Tool misuse]
  mitre_atlas: [AML.T0051.001, AML.CS0024, AML.TA0005, AML.T1059, AML.T0051.1, T0051]
