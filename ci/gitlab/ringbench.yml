# A merge request job that runs the Ringbench gate. Variables:
#   RINGBENCH_PACKAGE    what pip installs, such as git+https://HOST/ringbench.git@TAG,
#                        unless the image already has Ringbench
#   RINGBENCH_SERVER, RINGBENCH_PROJECT, RINGBENCH_TOKEN
#                        a server to ask; without one, the comparison runs in this job
#   RINGBENCH_TREE       the tree's folder, without a server
#   RINGBENCH_ARGUMENTS  more arguments, separated by spaces
ringbench:
  image: python:3.12-bookworm
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    RINGBENCH_CACHE: $CI_PROJECT_DIR/.ringbench-cache
  cache:
    key: ringbench
    paths: [.ringbench-cache]
  script:
    - command -v ringbench || pip install --quiet "${RINGBENCH_PACKAGE:?set it to a git URL}"
    - |
      set -f
      base="$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
      # A merged-results pipeline checks out a temporary merge, and names the real head apart.
      head="${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
      if [ -n "${RINGBENCH_SERVER:-}" ]; then
        set -- gate --project "$RINGBENCH_PROJECT" --ref "refs/merge-requests/$CI_MERGE_REQUEST_IID/head"
      else
        set -- compare --tree "${RINGBENCH_TREE:-.}"
        base="$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      fi
      ringbench "$@" ${RINGBENCH_ARGUMENTS:-} --markdown ringbench.md --junit ringbench.xml -- "$base" "$head"
  artifacts:
    when: always
    paths: [ringbench.md]
    reports:
      junit: ringbench.xml
