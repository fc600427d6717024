kinds:
  databases:
    defaults: {databaseDialect: GOOGLE_STANDARD_SQL, versionRetentionPeriod: 1h}
    # Statements are not parsed. One that has been run is refused, as a second CREATE of one name is.
    initial: {_statements: '{body.extraStatements}'}
    needsMask: true
    maskPaths: [enableDropProtection]
    protection: [enableDropProtection]
    methods:
      updateDdl: {check: {required: [body.statements]}, addAll: {_statements: 'statements.*'}}
      getDdl: {reply: {statements: '{._statements}'}}
