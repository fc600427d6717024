holdings:
  evidence: judgment model-labelled
  data: [NfsShare, Snapshot]
  none: [SshKey,
    ProvisioningConfig]
