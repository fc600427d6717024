types:
  Instance:
    evidence: judgment
    replaceWarning: every database of the instance is deleted with it
    wait: {path: state, until: [READY]}
  Database:
    evidence: discovery projects.instances.databases.patch
    # The create takes no such field, so it is set afterwards.
    not: {outputOnly: [enableDropProtection]}
    late: [enableDropProtection]
    update: {paths: [enableDropProtection]}
    required: [createStatement]
    wait: {path: state, until: [READY, READY_OPTIMIZING]}
    also:
      - evidence: terraform google_spanner_database
        replace: [createStatement] # it names the database
        appends: [{path: extraStatements, add: updateDdl, as: "statements[0]"}]
      - {evidence: judgment, replaceWarning: every table of the database is deleted with it}

holdings:
  evidence: judgment model-labelled
  data: [Backup, Database, Instance, InstancePartition]
  none: [BackupSchedule, InstanceConfig, Session]
