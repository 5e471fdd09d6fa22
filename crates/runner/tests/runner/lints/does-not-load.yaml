---
# Every load error, each once, and the schema checks too.
id: walrus
title: Walrus
status: 5
description: Finds a walrus.
date: 2026/12/25
severity: dire
tags: {category: tool-poisoning}
agent_source: {type: mcp_exchange}
response: {actions: [alert]}
detection:
  condition: any
  conditions:
    - {field: content, operator: regex, value: 'wal(rus'}
    - {feild: content, operator: regex, value: a}
test_cases:
  true_positives:
    - {input: walrus, expected: triggered}
  true_negatives:
    - {input: seal, expected: not_triggered}
maturty: test
