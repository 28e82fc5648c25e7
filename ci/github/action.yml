name: Ringbench gate
description: Fail a pull request that makes a lattice scheme slower, bigger, wrong or leaky.
inputs:
  server:
    description: A Ringbench server's URL. Without it, the comparison runs on this machine.
  project:
    description: The project on that server.
  token:
    description: A token with the gate role on that project.
  base:
    description: The branch or commit to compare with.
    default: ${{ github.event.pull_request.base.ref || github.event.before }}
  head:
    description: The commit to judge.
    default: ${{ github.event.pull_request.head.sha || github.sha }}
  tree:
    description: The tree's folder, without a server.
    default: .
  arguments:
    description: More arguments, separated by spaces, such as `--target qemu-aarch64`.
outputs:
  verdict:
    description: regressed, improved, unchanged, inconclusive or failed.
    value: ${{ steps.gate.outputs.verdict }}
runs:
  using: composite
  steps:
    - name: Install Ringbench
      shell: bash
      run: |
        if ! command -v ringbench; then
          python3 -m venv "$RUNNER_TEMP/ringbench"
          "$RUNNER_TEMP/ringbench/bin/pip" install --quiet "$GITHUB_ACTION_PATH/../.."
          echo "$RUNNER_TEMP/ringbench/bin" >> "$GITHUB_PATH"
        fi
    - name: Gate
      id: gate
      shell: bash
      # Inputs arrive as variables, so that no branch name is ever read as shell code.
      env:
        RINGBENCH_SERVER: ${{ inputs.server }}
        RINGBENCH_TOKEN: ${{ inputs.token }}
        PROJECT: ${{ inputs.project }}
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        TREE: ${{ inputs.tree }}
        ARGUMENTS: ${{ inputs.arguments }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        read -ra arguments <<< "$ARGUMENTS"
        if [ -n "$RINGBENCH_SERVER" ]; then
          arguments=(gate --project "$PROJECT" ${NUMBER:+--ref "refs/pull/$NUMBER/head"} "${arguments[@]}")
        else
          arguments=(compare --tree "$TREE" "${arguments[@]}")
          if git show-ref --quiet --verify "refs/remotes/origin/$BASE"; then BASE="origin/$BASE"; fi
        fi
        status=0
        ringbench "${arguments[@]}" --json --markdown ringbench.md --junit ringbench.xml \
          -- "$BASE" "$HEAD" > ringbench.json || status=$?
        if [ -s ringbench.json ]; then
          tee -a "$GITHUB_STEP_SUMMARY" < ringbench.md
          python3 -c 'import json; print("verdict=" + json.load(open("ringbench.json"))["verdict"])' \
            >> "$GITHUB_OUTPUT"
        fi
        exit "$status"
