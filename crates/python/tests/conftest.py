import pytest

RULE = """\
id: ATR-2026-DRAFT-0a1b2c
title: Purple walrus
severity: high
agent_source: {type: mcp_exchange}
tags: {scan_target: skill}
detection:
  conditions:
    - {field: content, operator: regex, value: 'purple\\s+walrus'}
"""


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "pack"
    folder.mkdir()
    (folder / "walrus.yaml").write_text(RULE)
    return folder
