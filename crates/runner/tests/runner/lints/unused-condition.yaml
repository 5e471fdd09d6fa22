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
  condition: attack AND NOT quoted
  conditions:
    attack: {field: content, patterns: [walrus]}
    quoted: {field: content, patterns: [seal]}
    forgotten: {field: content, patterns: [walrus]}
test_cases:
  true_positives:
    - {input: walrus, expected: triggered}
  true_negatives:
    - {input: seal, expected: not_triggered}
remediation: Ask.
references: {cpe: [a], owasp_ast: [b]}
