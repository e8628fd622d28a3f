# Fails a merge request for the files that it touches, and a scheduled pipeline for any file.
verifier:
  image: python:3.12
  variables:
    VERIFIER_SOURCE: "" # a CI/CD variable of the project wins over this
    VERIFIER_DB: $CI_PROJECT_DIR/.verifier-cache/verifier.db
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "schedule"
  # During an outage of the docs, the check falls back on this snapshot.
  cache:
    key: verifier-docs
    paths: [.verifier-cache/]
    when: always
  before_script:
    - pip install --quiet "${VERIFIER_SOURCE:?set it to the git address of verifier}"
    - mkdir -p .verifier-cache && echo '*' > .verifier-cache/.gitignore
  script:
    - >-
      verifier run --format junit --output verifier.xml
      ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--allow-unverified --changed-since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"}
  artifacts:
    when: always
    reports:
      junit: verifier.xml
