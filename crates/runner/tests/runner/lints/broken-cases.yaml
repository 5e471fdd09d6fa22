# Each is reported once.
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
test_cases:
  true_positives:
    - walrus
    - {inptu: walrus, expected: triggered}
    - {input: walrus, expected: yes}
  true_negatives: [{input: seal, expected: not_triggered}]
evasion_tests: [{input: narwhal}]
