# .gitlab-ci.yml in a workspace: four jobs share the class, and the merged results show in the pipeline's Tests tab.
# Set the variable GRADER_REPOSITORY to the git address of the grader's sources.
default:
  image: rust:1

stages: [build, grade, merge]

build:
  stage: build
  script:
    - cargo install --locked --git "$GRADER_REPOSITORY" --root .grader batch-grader
  cache:
    key: grader
    paths: [.grader]
  artifacts:
    paths: [.grader/bin]

grade:
  stage: grade
  parallel: 4
  script:
    - .grader/bin/grader run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -o "shard-$CI_NODE_INDEX.json"
  # A judge error is reported by the merge.
  allow_failure:
    exit_codes: 3
  artifacts:
    when: always
    paths: [shard-*.json]

merge:
  stage: merge
  script:
    - .grader/bin/grader report shard-*.json --report junit.xml --report grades.csv
  artifacts:
    when: always
    paths: [grades.csv]
    reports:
      junit: junit.xml
