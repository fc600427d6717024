versions:
  v1:
    types:
      Function:
        evidence: terraform google_cloudfunctions_function
        replace: [eventTrigger.eventType, eventTrigger.resource]
        unread: [sourceUploadUrl]
        wait: {path: status, until: [ACTIVE], failed: [OFFLINE, UNKNOWN]}
        fields: [{path: availableMemoryMb, assumed: "256"}, {path: timeout, assumed: 60s}, {path: ingressSettings, assumed: ALLOW_ALL}]
  v2: &second
    types:
      Function:
        evidence: terraform google_cloudfunctions2_function
        unordered: [eventTrigger.eventFilters]
        sticky: [environment, buildConfig.dockerRepository, buildConfig.serviceAccount, eventTrigger.triggerRegion]
        fields:
          - {path: serviceConfig.ingressSettings, assumed: ALLOW_ALL}
          - {path: serviceConfig.allTrafficOnLatestRevision, assumed: "true"}
        also:
          - evidence: discovery
            wait: {path: state, until: [ACTIVE], failed: [FAILED, UNKNOWN, DETACH_FAILED], reason: stateMessages}
            fields: [{path: serviceConfig.timeoutSeconds, assumed: "60"}, {path: serviceConfig.availableMemory, assumed: 256M}]
          - evidence: judgment
            replace: [environment]
            replaceWarning: events that arrive while the function is made anew are lost
            # The service copies the source to a bucket of its own, and a read shows the copy.
            unread: [buildConfig.source.storageSource]
            stable: [url]
            fields: [{path: serviceConfig.timeoutSeconds, min: 1, max: 3600}]
  v2alpha: *second
  v2beta: *second

holdings:
  evidence: judgment model-labelled
  none: [Function]
