types:
  BackupSchedule:
    - evidence: terraform google_firestore_backup_schedule
      exclusive: [[dailyRecurrence, weeklyRecurrence]]
      immutable: [dailyRecurrence]
  ChangeStream:
    - evidence: terraform google_firestore_change_stream
      exclusive: [[collectionGroupScope, databaseScope]]
  Database:
    - evidence: terraform google_firestore_database
      immutable: [locationId, firestoreDataAccessMode, mongodbCompatibleDataAccessMode, cmekConfig]
versions:
  v1:
    types:
      Field:
        - evidence: terraform google_firestore_field
          immutable: [ttlConfig.expirationOffset]
