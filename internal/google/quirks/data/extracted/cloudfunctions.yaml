versions:
  v2:
    types:
      Function:
        evidence: terraform google_cloudfunctions2_function
        immutable: [buildConfig.source.repoSource.projectId]
        unordered: [eventTrigger.eventFilters]
  v2alpha:
    types:
      Function:
        evidence: terraform google_cloudfunctions2_function
        immutable: [buildConfig.source.repoSource.projectId]
        unordered: [eventTrigger.eventFilters]
  v2beta:
    types:
      Function:
        evidence: terraform google_cloudfunctions2_function
        immutable: [buildConfig.source.repoSource.projectId]
        unordered: [eventTrigger.eventFilters]
