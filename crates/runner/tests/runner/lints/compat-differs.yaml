# The reference takes a fence that is never closed for code.
id: ATR-2026-DRAFT-0a
title: Walrus
status: experimental
description: Finds a walrus.
author: atrx
date: 2026/12/25
severity: low
tags: {category: tool-poisoning, suppress_in_code_blocks: true}
agent_source: {type: mcp_exchange}
response: {actions: [alert]}
detection:
  condition: any
  conditions:
    - {field: content, operator: regex, value: 'walrus'}
test_cases:
  true_positives:
    - {input: walrus, expected: triggered}
    - {input: "```\nwalrus", expected: triggered}
  true_negatives:
    - {input: seal, expected: not_triggered}
