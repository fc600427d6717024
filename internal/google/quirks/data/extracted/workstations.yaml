types:
  Workstation:
    evidence: terraform google_workstations_workstation
    immutable: [sourceWorkstation]
  WorkstationConfig:
    evidence: terraform google_workstations_workstation_config
    immutable: [host.gceInstance.serviceAccount, host.gceInstance.bootDiskSizeGb, "host.gceInstance.boostConfigs[*].bootDiskSizeGb",
      "persistentDirectories[*].mountPath", "persistentDirectories[*].gcePd.fsType"]
    sticky: [host.gceInstance.serviceAccount, host.gceInstance.bootDiskSizeGb]
    unread: [enableAuditAgent]
    not: {required: ["ephemeralDirectories[*].mountPath", "allowedPorts[*].first", "allowedPorts[*].last"]}
