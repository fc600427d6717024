holdings:
  evidence: judgment model-labelled
  none: [Backend, Build, Domain, Rollout]
