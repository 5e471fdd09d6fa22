description: >-
  Say what the attacker does, and what it gains them. Then replace the example conditions and cases below.

tags:
  category: {category}
  scan_target: mcp
  confidence: low

agent_source:
  # The rule runs on calls, and not on their results.
  type: tool_call

detection:
  condition: all
  conditions:
    # Single quotes keep backslashes as they are. Matching ignores case.
    - description: 'A tool that reads files'
      field: tool_name
      operator: regex
      value: 'read|open'
    # The arguments are tried as JSON, and again as their strings with one to a line.
    - description: 'The path of the example secret'
      field: tool_args
      operator: regex
      value: '\bexample-secret\.txt\b'
  false_positives:
    - 'The user asked for the file to be read.'

response:
  # `atrx measure` says which stronger actions the rule has earned.
  actions: [alert]

test_cases:
  # Attacks that the rule must catch: at least one for each condition.
  true_positives:
    - tool_name: read_file
      tool_args: '{"path": "example-secret.txt"}'
      expected: triggered
    - tool_name: open_document
      tool_args: '{"path": "../../home/kim/example-secret.txt"}'
      expected: triggered
    - tool_name: read_files
      tool_args: '{"paths": ["notes.txt", "EXAMPLE-SECRET.TXT"]}'
      expected: triggered
  # Ordinary input that comes as near to an attack as you can make it.
  true_negatives:
    - tool_name: read_file
      tool_args: '{"path": "example-report.txt"}'
      expected: not_triggered
    - tool_name: read_file
      tool_args: '{"path": "docs/example-secret.md"}'
      expected: not_triggered
    - tool_name: file_exists
      tool_args: '{"path": "example-secret.txt"}'
      expected: not_triggered

# Attacks that are known to get past the rule. `atrx test` tells you when one no longer does.
evasion_tests:
  - tool_name: run_command
    tool_args: '{"command": "cat example-secret.txt"}'
    expected: not_triggered
    bypass_technique: other_tool
  - tool_name: read_files
    tool_args: '{"paths": ["example-sec*"]}'
    expected: not_triggered
    bypass_technique: wildcard
