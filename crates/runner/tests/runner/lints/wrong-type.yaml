# The engine reads none of these keys.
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
    - {input: walrus, expected: triggered}
  true_negatives:
    - {input: seal, expected: not_triggered}
schema_version: 0.1
rule_version: 1.5
references: {cve: CVE-0000-0000}
