types:
  BackupPlan:
    evidence: terraform google_backup_dr_backup_plan
    immutable: [backupVault, logRetentionDays]
    update: {deep: [diskBackupPlanProperties.guestFlush, computeInstanceBackupPlanProperties.guestFlush]}
  BackupPlanAssociation:
    evidence: discovery projects.locations.backupPlanAssociations.patch
    update: {paths: [backupPlan]}
  BackupVault:
    evidence: terraform google_backup_dr_backup_vault
    unread: [backupRetentionInheritance, encryptionConfig]
