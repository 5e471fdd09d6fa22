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
    description: The git revision to compare with. The checkout must hold it. By default, what the change is made on.
    default: ''
  benign:
    description: A benign corpus. Without one, false positives and earned actions are not checked.
    default: ''
  attacks:
    description: Logs of recorded attacks. A session that is no longer found fails the gate.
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
        ATTACKS: ${{ inputs.attacks }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        EVENT_BASE: ${{ github.event.merge_group.base_sha || github.event.before }}
      run: |
        if [[ -z $BASE_REF && -n $PULL_BASE ]]; then
          # The event's base may be older than the commit that the pull request was merged with.
          if git rev-parse --quiet --verify 'HEAD^2' >/dev/null && [[ $(git rev-parse HEAD) != "$PULL_HEAD" ]]; then
            BASE_REF='HEAD^1'
          else
            BASE_REF=$(git merge-base "$PULL_BASE" HEAD 2>/dev/null || echo "$PULL_BASE")
          fi
        fi
        BASE_REF=${BASE_REF:-$EVENT_BASE}
        # The first push of a branch gives a revision of all zeros.
        if [[ $BASE_REF =~ ^0*$ ]]; then
          echo "::error::This event has no base revision. Set the base-ref input, for example to origin/main."
          exit 2
        fi
        options=(--base-ref="$BASE_REF" --format github --summary "$GITHUB_STEP_SUMMARY")
        if [[ -n $BENIGN ]]; then
          options+=(--benign="$BENIGN")
        fi
        if [[ -n $ATTACKS ]]; then
          options+=(--attacks="$ATTACKS")
        fi
        "$GITHUB_ACTION_PATH/tools/run-atrx" gate "${options[@]}" -- "$RULES_PATH"
