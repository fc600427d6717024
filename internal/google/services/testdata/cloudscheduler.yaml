job:
  - declare:
      nightly cloudscheduler/v1:Job: {schedule: 0 3 * * *, httpTarget: {uri: "https://example.com/run"}, state: PAUSED}
    calls: [jobs.create, jobs.pause]
  - set: {nightly.timeZone: Etc/UTC, nightly.attemptDeadline: 180s, nightly.httpTarget.httpMethod: POST}
    calls: []
  - set: {nightly.state: null, nightly.schedule: 0 4 * * *}
    plan: [update nightly schedule state]
    calls: [jobs.patch, jobs.resume]
    holds: {nightly: {state: ENABLED, schedule: 0 4 * * *}}
  - set: {nightly.retryConfig.retryCount: 6}
    fails: above the maximum
    calls: []
