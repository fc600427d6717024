types:
  Service:
    evidence: terraform google_project_service
    limits: {parent: 1}
    retry:
      - {message: activation or deactivation is in progress}
      - {message: "160009"}
    settles:
      within: 5m
      dependents: true
      refusals:
        - {reason: SERVICE_DISABLED}
        - {reason: accessNotConfigured}
        - {message: has not been used in project} # not every service gives a reason

holdings:
  evidence: judgment model-labelled
  none: [AdminOverride, ConsumerOverride,
    Service]
