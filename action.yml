name: atrx gate
description: Fail a change to Agent Threat Rules only on what it makes worse.
branding:
  icon: shield
  color: blue

inputs:
  path:
    description: The folder of rules, from the repository's root.
    default: rules
  base-ref:
    description: The git revision to compare with. The checkout must hold it.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  benign:
    description: A benign corpus. Without one, false positives and earned actions are not checked.
    default: ''

runs:
  using: composite
  steps:
    - name: Gate the rules
      shell: bash
      # An input can hold a branch name that a stranger chose, so none is pasted into the script.
      env:
        RULES_PATH: ${{ inputs.path }}
        BASE_REF: ${{ inputs.base-ref }}
        BENIGN: ${{ inputs.benign }}
      run: |
        # The first push of a branch gives a revision of all zeros.
        if [[ $BASE_REF =~ ^0*$ ]]; then
          echo "::error::This event has no base revision. Set the base-ref input, for example to origin/main."
          exit 2
        fi
        options=(--base-ref="$BASE_REF" --format github --summary "$GITHUB_STEP_SUMMARY")
        if [[ -n $BENIGN ]]; then
          options+=(--benign="$BENIGN")
        fi
        "$GITHUB_ACTION_PATH/tools/run-atrx" gate "${options[@]}" -- "$RULES_PATH"
