types:
  BucketObject: {evidence: judgment, listsWhole: true}
  Notification: {evidence: discovery, everything: [{path: event_types, means: every event}]}
  Bucket:
    evidence: judgment
    listsWhole: true
    everything:
      - {path: "lifecycle.rule[*].condition.matchesPrefix", means: every object}
      - {path: "lifecycle.rule[*].condition.matchesSuffix", means: every object}
      - {path: "lifecycle.rule[*].condition.matchesStorageClass", means: every object}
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

collections:
  buckets: {evidence: judgment, idPattern: '[a-z0-9][-_.a-z0-9]{1,220}[a-z0-9]'}
  objects: {evidence: judgment, name: BucketObject}
  bucketAccessControls: {evidence: judgment, id: body, idArg: entity}
  defaultObjectAccessControls: {evidence: judgment, id: body, idArg: entity}
  objectAccessControls: {evidence: judgment, id: body, idArg: entity}
  notifications: {evidence: judgment, id: server, idField: id}
  projects.hmacKeys: {evidence: judgment, id: server, idField: accessId}

objects:
  # This document marks no field as output.
  Bucket:
    evidence: judgment
    outputOnly: [generation, hardDeleteTime, id, locationType, metageneration, owner, projectNumber, satisfiesPZI, satisfiesPZS,
      softDeleteTime, timeCreated, updated]
  BucketAutoclass: {evidence: judgment, outputOnly: [terminalStorageClassUpdateTime, toggleTime]}
  BucketEncryptionCustomerManagedEncryptionEnforcementConfig: {evidence: judgment, outputOnly: [effectiveTime]}
  BucketEncryptionCustomerSuppliedEncryptionEnforcementConfig: {evidence: judgment, outputOnly: [effectiveTime]}
  BucketEncryptionGoogleManagedEncryptionEnforcementConfig: {evidence: judgment, outputOnly: [effectiveTime]}
  BucketIamConfigurationBucketPolicyOnly: {evidence: judgment, outputOnly: [lockedTime]}
  BucketIamConfigurationUniformBucketLevelAccess: {evidence: judgment, outputOnly: [lockedTime]}
  BucketRetentionPolicy: {evidence: judgment, outputOnly: [effectiveTime]}
  BucketSoftDeletePolicy: {evidence: judgment, outputOnly: [effectiveTime]}
  BucketSoftDeletePolicyHardDeletePause: {evidence: judgment, outputOnly: [effectiveTime]}
  BucketAccessControl: {evidence: judgment, outputOnly: [id, entityId]}
  ObjectAccessControl: {evidence: judgment, outputOnly: [id, entityId]}
  Notification: {evidence: judgment, outputOnly: [id]}
  Object:
    evidence: judgment
    outputOnly: [componentCount, generation, hardDeleteTime, id, mediaLink, metageneration, owner, restoreToken,
      retentionExpirationTime, size, softDeleteTime, timeCreated, timeDeleted, timeFinalized, timeStorageClassUpdated, updated]
  Folder: {evidence: judgment, outputOnly: [id, metageneration, createTime, updateTime]}
  ManagedFolder: {evidence: judgment, outputOnly: [id, metageneration, createTime, updateTime]}

holdings:
  evidence: judgment model-labelled
  data: [Bucket]
  none: [AnywhereCache, BucketAccessControl, BucketObject, DefaultObjectAccessControl, Folder, HmacKey, ManagedFolder,
    Notification, ObjectAccessControl, RapidCache]
