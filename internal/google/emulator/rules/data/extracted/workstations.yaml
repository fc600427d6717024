types:
  Workstation:
    - evidence: terraform google_workstations_workstation
      immutable: [sourceWorkstation]
  WorkstationConfig:
    - evidence: terraform google_workstations_workstation_config
      immutable: [host.gceInstance.serviceAccount, host.gceInstance.bootDiskSizeGb]
      optional: [ephemeralDirectories.*.mountPath]
