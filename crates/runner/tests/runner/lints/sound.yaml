# Keys and values of the author's own are no slips.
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
references: {cpe: [a], owasp_ast: [b]}
