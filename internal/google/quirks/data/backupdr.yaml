holdings:
  evidence: judgment model-labelled
  data: [BackupVault, ManagementServer]
  none: [Association, AutoProtectionPolicy, BackupPlan, BackupPlanAssociation, Binding, RestoreTemplate, RestoreVerificationPlan]
