types:
  Runtime:
    - evidence: discovery projects.locations.runtimes.patch
      maskPaths: [labels, softwareConfig.customGpuDriverPath, softwareConfig.disableTerminal, softwareConfig.idleShutdown,
        softwareConfig.idleShutdownTimeout, softwareConfig.kernels, softwareConfig.postStartupScript]
versions:
  v2:
    types:
      Instance:
        - evidence: terraform google_workbench_instance
          exclusive: [[gceSetup.containerImage, gceSetup.vmImage]]
          immutable: [gceSetup.serviceAccounts, gceSetup.vmImage, gceSetup.bootDisk.diskType, gceSetup.bootDisk.diskEncryption,
            gceSetup.bootDisk.kmsKey, gceSetup.networkInterfaces, gceSetup.enableIpForwarding, instanceOwners]
