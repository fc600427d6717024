holdings:
  evidence: judgment model-labelled
  none: [GlobalTransferConfig, TransferConfig]
