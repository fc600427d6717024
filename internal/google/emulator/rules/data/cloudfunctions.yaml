kinds:
  functions:
    cases:
      - when: {buildConfig: ''} # the second generation
        defaults:
          environment: GEN_2
          url: https://{location}-{project}.cloudfunctions.net/{id}
          serviceConfig.timeoutSeconds: 60
          serviceConfig.availableMemory: 256M
          serviceConfig.ingressSettings: ALLOW_ALL
          serviceConfig.allTrafficOnLatestRevision: true
          serviceConfig.environmentVariables.LOG_EXECUTION_ID: 'true'
          eventTrigger?.triggerRegion: '{location}'
        ranges: {serviceConfig.timeoutSeconds: [1, 3600]}
    immutable: [environment]
