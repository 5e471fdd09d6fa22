# An evasion that is caught counts, and a true negative does not.
id: ATR-2026-DRAFT-0a
title: Walrus
status: experimental
description: Finds a walrus.
author: atrx
date: 2026/12/25
severity: low
tags: {category: tool-poisoning}
agent_source: {type: mcp_exchange}
response: {actions: [alert]}
detection:
  condition: any
  conditions:
    - {field: content, operator: regex, value: 'walrus'}
    - {field: content, operator: regex, value: 'narwhal'}
    - {field: content, operator: regex, value: 'orca'}
    - {field: tool_description, operator: regex, value: 'tusk'}
test_cases:
  true_positives:
    - {input: walrus, expected: triggered}
  true_negatives:
    - {input: seal, expected: not_triggered}
evasion_tests: [{input: orca, expected: triggered}]
