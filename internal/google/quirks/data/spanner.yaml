holdings:
  evidence: judgment model-labelled
  data: [Backup, Database, Instance, InstancePartition]
  none: [BackupSchedule, InstanceConfig, Session]
