kinds:
  jobs:
    defaults: {timeZone: Etc/UTC}
    cases:
      - when: {httpTarget: ''}
        defaults: {attemptDeadline: 180s, httpTarget.httpMethod: POST, httpTarget.headers.User-Agent: Google-Cloud-Scheduler}
    exclusive: [[httpTarget, pubsubTarget, appEngineHttpTarget]]
    ranges: {retryConfig.retryCount: [0, 5]}
    methods:
      pause: {from: {state: ENABLED}, set: {state: PAUSED}}
      resume: {from: {state: PAUSED|ENABLED}, set: {state: ENABLED}} # Terraform resumes each new job
