types:
  AnywhereCache:
    evidence: terraform google_storage_anywhere_cache
    immutable: [zone]
    outputOnly: [createTime, updateTime, pendingUpdate, state]
    timeout: 4h
  BucketAccessControl:
    evidence: terraform google_storage_bucket_access_control
    limits: {parent: 1}
    outputOnly: [domain, email]
  DefaultObjectAccessControl:
    evidence: terraform google_storage_default_object_access_control
    limits: {parent: 1}
    outputOnly: [domain, email, generation, projectTeam]
  ObjectAccessControl:
    evidence: terraform google_storage_object_access_control
    limits: {parent: 1}
    outputOnly: [domain, email, generation, projectTeam]
