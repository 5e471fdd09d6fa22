# At every level.
id: ATR-2026-DRAFT-0a
title: Walrus
status: experimental
description: Finds a walrus.
author: atrx
date: 2026/12/25
severity: low
tags: {category: tool-poisoning, scan-target: mcp}
agent_source: {type: mcp_exchange}
response: {actions: [alert]}
detection:
  condition: any
  conditions:
    - {field: content, operator: regex, value: 'walrus', descripton: A walrus}
test_cases:
  true_positives:
    - {input: walrus, tool_respones: x, expected: triggered}
  true_negatives:
    - {input: seal, expected: not_triggered}
  evasion_test: []
  drafts: []
maturty: test
suppress_in_code_blocks: true
