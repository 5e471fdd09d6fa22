# Enough to load, but not to publish.
id: ATR-2026-DRAFT-0a
title: Walrus
status: experimental
description: ''
date: 2026/12/25
severity: low
tags: {}
agent_source: {type: mcp_exchange}
response: {actions: []}
detection:
  conditions:
    - {field: content, operator: regex, value: 'walrus'}
test_cases:
  true_positives:
    - {input: walrus}
  true_negatives:
    - {input: seal, expected: not_triggered}
