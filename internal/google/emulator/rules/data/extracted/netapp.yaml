types:
  Backup:
    - evidence: terraform google_netapp_backup
      immutable: [sourceVolume, ontapSource]
  HostGroup:
    - evidence: terraform google_netapp_host_group
      immutable: [type, osType]
  StoragePool:
    - evidence: terraform google_netapp_storage_pool
      immutable: [serviceLevel, network, kmsConfig, ldapEnabled, customPerformanceEnabled, type, scaleType, mode]
  Volume:
    - evidence: terraform google_netapp_volume
      exclusive: [[restoreParameters.sourceBackup, restoreParameters.sourceSnapshot]]
      immutable: [shareName, protocols, securityStyle, kerberosEnabled, restoreParameters, largeCapacity]
