holdings:
  evidence: judgment model-labelled
  data: [ChangeStream, Database]
  none: [BackupSchedule, Index, UserCred]
