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
  UserCred:
    evidence: terraform google_firestore_user_creds
    outputOnly: [resourceIdentity]
versions:
  v1:
    types:
      Index:
        evidence: terraform google_firestore_index
        not:
          required: ["fields[*].searchConfig.textSpec.indexSpecs[*].indexType", "fields[*].searchConfig.textSpec.indexSpecs[*].matchType"]
