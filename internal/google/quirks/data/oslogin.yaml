holdings:
  evidence: judgment model-labelled
  none: [SshPublicKey]
