holdings:
  evidence: judgment model-labelled
  data: [Deployment, Evaluation]
  none: [Actuation]
