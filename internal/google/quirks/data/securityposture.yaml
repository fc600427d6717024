holdings:
  evidence: judgment model-labelled
  none: [Posture, PostureDeployment]
