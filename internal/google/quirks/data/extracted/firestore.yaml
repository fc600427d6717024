types:
  BackupSchedule:
    evidence: terraform google_firestore_backup_schedule
    immutable: [dailyRecurrence]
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
