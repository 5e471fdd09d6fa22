# Its only attack has moved to where other engines pass over it.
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
    - {field: tool_name, operator: regex, value: '^drop$'}
test_cases:
  true_negatives:
    - {input: seal, expected: not_triggered}
remediation: Ask.
references: {cpe: [a], owasp_ast: [b]}
traffic_cases:
  true_positives:
    - expected: triggered
      messages:
        - {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": "walrus"}]}}
        - {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "drop"}}
  true_negative: []
