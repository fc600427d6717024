holdings:
  evidence: judgment model-labelled
  data: [Service]
  none: [Config, Rollout]
