holdings:
  evidence: judgment model-labelled
  data: [DiskMigrationJob, MigratingVm, Source, UtilizationReport]
  none: [CloneJob, CutoverJob, DatacenterConnector, Group, ImageImport, TargetProject]
