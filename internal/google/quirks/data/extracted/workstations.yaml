types:
  Workstation:
    evidence: terraform google_workstations_workstation
    immutable: [sourceWorkstation]
  WorkstationCluster:
    evidence: terraform google_workstations_workstation_cluster
    timeout: 2h
    update: {deep: [privateClusterConfig.allowedProjects]}
  WorkstationConfig:
    evidence: terraform google_workstations_workstation_config
    immutable: [host.gceInstance.serviceAccount, host.gceInstance.bootDiskSizeGb, "host.gceInstance.boostConfigs[*].bootDiskSizeGb",
      "persistentDirectories[*].mountPath", "persistentDirectories[*].gcePd.fsType"]
    sticky: [host.gceInstance.serviceAccount, host.gceInstance.bootDiskSizeGb]
    unread: [enableAuditAgent]
    not: {required: ["ephemeralDirectories[*].mountPath", "allowedPorts[*].first", "allowedPorts[*].last"]}
    update:
      deep: [host.gceInstance.machineType, host.gceInstance.poolSize, host.gceInstance.tags, host.gceInstance.serviceAccountScopes,
        host.gceInstance.disablePublicIpAddresses, host.gceInstance.enableNestedVirtualization,
        host.gceInstance.shieldedInstanceConfig.enableSecureBoot, host.gceInstance.shieldedInstanceConfig.enableVtpm,
        host.gceInstance.shieldedInstanceConfig.enableIntegrityMonitoring,
        host.gceInstance.confidentialInstanceConfig.enableConfidentialCompute, host.gceInstance.accelerators,
        host.gceInstance.boostConfigs, host.gceInstance.disableSsh, host.gceInstance.vmTags, host.gceInstance.instanceMetadata,
        container.image, container.command, container.args, container.workingDir, container.env, container.runAsUser]
