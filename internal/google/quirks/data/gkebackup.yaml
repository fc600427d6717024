holdings:
  evidence: judgment model-labelled
  data: [Backup, BackupPlan]
  none: [BackupChannel, Restore, RestoreChannel, RestorePlan]
