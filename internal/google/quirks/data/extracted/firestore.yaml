types:
  BackupSchedule:
    evidence: terraform google_firestore_backup_schedule
    exclusive: [[dailyRecurrence, weeklyRecurrence]]
    immutable: [dailyRecurrence]
  ChangeStream:
    evidence: terraform google_firestore_change_stream
    exclusive: [[collectionGroupScope, databaseScope]]
    also:
      - evidence: judgment model-labelled
        createOnly: [retentionPeriod, databaseScope, collectionGroupScope]
  Database:
    evidence: terraform google_firestore_database
    immutable: [locationId, firestoreDataAccessMode, mongodbCompatibleDataAccessMode, cmekConfig]
    sticky: [firestoreDataAccessMode, mongodbCompatibleDataAccessMode]
  Field:
    evidence: terraform google_firestore_field
    unordered: [indexConfig.indexes]
  UserCred:
    evidence: terraform google_firestore_user_creds
    outputOnly: [resourceIdentity]
versions:
  v1:
    types:
      Field:
        evidence: terraform google_firestore_field
        immutable: [ttlConfig.expirationOffset]
        sticky: [ttlConfig.expirationOffset]
      Index:
        evidence: terraform google_firestore_index
        not:
          required: ["fields[*].searchConfig.textSpec.indexSpecs[*].indexType", "fields[*].searchConfig.textSpec.indexSpecs[*].matchType"]
