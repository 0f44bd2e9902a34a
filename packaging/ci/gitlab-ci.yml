# Verifies in four shards, and merges them. The jobs' image must have understudy and the replacement's runtime.
understudy-shard:
  stage: test
  parallel: 4
  script:
    - understudy verify --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --report "json=shard-$CI_NODE_INDEX.json"
  allow_failure:
    exit_codes: [1, 3] # the merged report decides
  artifacts:
    when: always
    paths: ["shard-*.json"]

understudy:
  stage: test
  needs: [understudy-shard]
  script:
    - understudy report shard-*.json --report junit=understudy.xml --report html=understudy.html
  artifacts:
    when: always
    paths: [understudy.html]
    reports:
      junit: understudy.xml
