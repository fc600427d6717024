types:
  Instance:
    evidence: judgment
    wait: {path: state, until: [READY, REPAIRING, SUSPENDED], failed: [ERROR], reason: statusMessage}

holdings:
  evidence: judgment model-labelled
  data: [Backup, Instance, Share, Snapshot, Volume, VolumePool]
