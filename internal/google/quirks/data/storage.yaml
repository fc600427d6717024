types:
  Bucket:
    replace: [location, customPlacementConfig, hierarchicalNamespace]
    replaceWarning: the new bucket starts empty and without the old one's IAM policy, and the old one cannot be deleted while it holds objects
    caseless: [location, "customPlacementConfig.dataLocations[*]"]
    unordered: [customPlacementConfig.dataLocations, acl, defaultObjectAcl]
    unread: [acl, defaultObjectAcl] # the default projection leaves them out
    stable: [projectNumber, timeCreated, locationType, generation]
    setters:
      - {method: patch, sets: [{path: predefinedAcl, as: predefinedAcl}]}
      - {method: patch, sets: [{path: predefinedDefaultObjectAcl, as: predefinedDefaultObjectAcl}]}
    fields:
      - {path: location, assumed: US}
      - {path: storageClass, assumed: STANDARD}
      - {path: iamConfiguration.publicAccessPrevention, assumed: inherited, synonyms: [[inherited, unspecified]]}
      - {path: softDeletePolicy.retentionDurationSeconds, assumed: "604800", min: 0, max: 7776000}
      - {path: retentionPolicy.retentionPeriod, min: 0, max: 3155760000}
