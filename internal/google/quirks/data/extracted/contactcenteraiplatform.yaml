types:
  ContactCenter:
    evidence: discovery ContactCenter.instanceConfig
    createOnly: [instanceConfig]
