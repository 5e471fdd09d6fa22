# Without `preceded_by`, every tool span fires the rule.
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
  method: trace
  trace:
    forbid:
      - shape: {span_kind: TOOL, attributes: {shapes: 1}}
        preceeded_by: {span.kind: RETRIEVER}
