holdings:
  evidence: judgment model-labelled
  data: [Backup, Instance, Share, Snapshot, Volume, VolumePool]
