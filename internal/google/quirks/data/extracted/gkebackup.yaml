types:
  BackupPlan:
    evidence: terraform google_gke_backup_backup_plan
    exclusive:
      - [backupConfig.allNamespaces, backupConfig.selectedApplications, backupConfig.selectedNamespaceLabels,
        backupConfig.selectedNamespaces]
  RestorePlan:
    evidence: terraform google_gke_backup_restore_plan
    exclusive:
      - [restoreConfig.allNamespaces, restoreConfig.excludedNamespaces, restoreConfig.noNamespaces, restoreConfig.selectedApplications,
        restoreConfig.selectedNamespaces]
      - [restoreConfig.clusterResourceRestoreScope.allGroupKinds, restoreConfig.clusterResourceRestoreScope.excludedGroupKinds,
        restoreConfig.clusterResourceRestoreScope.noGroupKinds, restoreConfig.clusterResourceRestoreScope.selectedGroupKinds]
