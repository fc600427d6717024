types:
  Runtime:
    evidence: discovery projects.locations.runtimes.patch
    update:
      paths: [softwareConfig.customGpuDriverPath, softwareConfig.disableTerminal, softwareConfig.idleShutdown,
        softwareConfig.idleShutdownTimeout, softwareConfig.kernels, softwareConfig.postStartupScript, labels]
versions:
  v2:
    types:
      Instance:
        evidence: terraform google_workbench_instance
        exclusive: [[gceSetup.containerImage, gceSetup.vmImage]]
        immutable: [gceSetup.serviceAccounts, gceSetup.vmImage, gceSetup.bootDisk.diskType, gceSetup.bootDisk.diskEncryption,
          gceSetup.bootDisk.kmsKey, "gceSetup.dataDisks[*].diskType", "gceSetup.dataDisks[*].diskEncryption",
          "gceSetup.dataDisks[*].kmsKey", gceSetup.networkInterfaces, gceSetup.enableIpForwarding, instanceOwners]
        sticky: [gceSetup.serviceAccounts, gceSetup.vmImage, gceSetup.bootDisk.diskType, gceSetup.bootDisk.diskEncryption,
          gceSetup.networkInterfaces]
        unread: [instanceOwners]
        not: {required: [gceSetup.vmImage.project]}
