errors: both
pattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'
busy: {http: 400, status: FAILED_PRECONDITION, reason: failedPrecondition, message: "'{name}' is running an incompatible operation."}
operationTypes: {create: CREATE_CLUSTER, delete: DELETE_CLUSTER, update: UPDATE_CLUSTER}
oneAtATime: clusters
kinds:
  clusters:
    idFrom: name
    notFound: {message: 'Not found: {name}.'}
    defaults: {network: default, endpoint: '203.0.113.{octet}', location: '{location}'}
    methods:
      update:
        only: update.*
        ignores: [update.etag]
        update:
          addonsConfig: '{body.update.desiredAddonsConfig}'
          autoscaling: '{body.update.desiredClusterAutoscaling}'
          currentMasterVersion: '{body.update.desiredMasterVersion}'
          locations: '{body.update.desiredLocations}'
          loggingConfig: '{body.update.desiredLoggingConfig}'
          loggingService: '{body.update.desiredLoggingService}'
          masterAuthorizedNetworksConfig: '{body.update.desiredMasterAuthorizedNetworksConfig}'
          monitoringConfig: '{body.update.desiredMonitoringConfig}'
          monitoringService: '{body.update.desiredMonitoringService}'
          releaseChannel: '{body.update.desiredReleaseChannel}'
          verticalPodAutoscaling: '{body.update.desiredVerticalPodAutoscaling}'
          workloadIdentityConfig: '{body.update.desiredWorkloadIdentityConfig}'
  nodePools:
    idFrom: name
    notFound: {message: 'Not found: {name}.'}
    defaults: {config.machineType: e2-medium, config.diskSizeGb: 100}
    methods:
      setSize: {set: {initialNodeCount: '{body.nodeCount}'}}
