types:
  Job:
    evidence: terraform google_cloud_scheduler_job
    not: {outputOnly: [state]}
    late: [state]
    setters: [{methods: {PAUSED: pause, ENABLED: resume}, sets: [{path: state}]}]
    retry: [{status: 409, message: sync mutate calls cannot be queued}]
    fields:
      - {path: state, assumed: ENABLED}
      - {path: timeZone, assumed: Etc/UTC}
      - {path: attemptDeadline, assumed: 180s}
    also:
      - evidence: discovery
        fields:
          - {path: httpTarget.httpMethod, assumed: POST}
          - {path: retryConfig.retryCount, min: 0, max: 5}
          - {path: retryConfig.minBackoffDuration, assumed: 5s}
          - {path: retryConfig.maxBackoffDuration, assumed: 3600s}
          - {path: retryConfig.maxDoublings, assumed: "5"}

collections:
  projects.locations.jobs: {evidence: judgment, id: fullName}

holdings:
  evidence: judgment model-labelled
  none: [Job]
