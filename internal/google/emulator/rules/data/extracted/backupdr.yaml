types:
  BackupPlan:
    - evidence: terraform google_backup_dr_backup_plan
      immutable: [backupVault, logRetentionDays]
  BackupPlanAssociation:
    - evidence: discovery projects.locations.backupPlanAssociations.patch
      maskPaths: [backupPlan]
