types:
  ActiveDirectory:
    evidence: terraform google_netapp_active_directory
    unread: [password]
  Backup:
    evidence: terraform google_netapp_backup
    immutable: [sourceVolume, ontapSource]
  BackupVault:
    evidence: terraform google_netapp_backup_vault
    outputOnly: [sourceRegion]
  HostGroup:
    evidence: terraform google_netapp_host_group
    immutable: [type, osType]
  Replication:
    evidence: terraform google_netapp_volume_replication
    immutable: [destinationVolumeParameters.storagePool, destinationVolumeParameters.volumeId, destinationVolumeParameters.shareName,
      destinationVolumeParameters.description]
    sticky: [destinationVolumeParameters.volumeId, destinationVolumeParameters.shareName]
    not: {required: [destinationVolumeParameters]}
  StoragePool:
    evidence: terraform google_netapp_storage_pool
    immutable: [serviceLevel, network, kmsConfig, ldapEnabled, customPerformanceEnabled, type, scaleType, mode]
    sticky: [customPerformanceEnabled, type, scaleType, mode]
    timeout: 2h
    unread: [enableHotTierAutoResize]
  Volume:
    evidence: terraform google_netapp_volume
    exclusive: [[restoreParameters.sourceBackup, restoreParameters.sourceSnapshot]]
    immutable: [shareName, protocols, securityStyle, kerberosEnabled, restoreParameters, largeCapacity]
    sticky: [securityStyle]
    not:
      required: [shareName, hybridReplicationParameters.replication, hybridReplicationParameters.peerVolumeName,
        hybridReplicationParameters.peerClusterName, hybridReplicationParameters.peerSvmName, hybridReplicationParameters.peerIpAddresses,
        cacheParameters.peerVolumeName, cacheParameters.peerClusterName, cacheParameters.peerSvmName, cacheParameters.peerIpAddresses]
    update:
      deep: [backupConfig.backupPolicies, backupConfig.backupVault, backupConfig.scheduledBackupEnabled,
        tieringPolicy.coolingThresholdDays, tieringPolicy.tierAction, tieringPolicy.hotTierBypassModeEnabled]
