errors: both
keepZeros: true
kinds:
  datasets:
    pattern: '\w+'
    defaults:
      location: US
      maxTimeTravelHours: 168
      type: DEFAULT
      access:
        - {role: WRITER, specialGroup: projectWriters}
        - {role: OWNER, specialGroup: projectOwners}
        - {role: READER, specialGroup: projectReaders}
    ranges: {maxTimeTravelHours: [48, 168]}
    synonyms:
      access.*.role: {roles/bigquery.dataOwner: OWNER, roles/bigquery.dataEditor: WRITER, roles/bigquery.dataViewer: READER}
    computed: {datasetReference.projectId: '{project}', id: '{project}:{id}'}
    immutable: [location, linkedDatasetSource, externalDatasetReference]
    mustBeEmpty: true
  tables:
    defaults: {type: TABLE, 'view?.useLegacySql': true}
    transforms: {schema.fields.*.type: upper, schema.fields.*.fields.*.type: upper}
    synonyms:
      schema.fields.*.type: &types {INT64: INTEGER, FLOAT64: FLOAT, BOOL: BOOLEAN, STRUCT: RECORD}
      schema.fields.*.fields.*.type: *types
    computed: {tableReference.projectId: '{project}', tableReference.datasetId: '{parent|last}', id: '{project}:{parent|last}.{id}'}
    cases:
      - when: {view: ''}
        computed: {type: VIEW}
      - when: {materializedView: ''}
        computed: {type: MATERIALIZED_VIEW}
    updateCases:
      - {when: {body.view: ''}, required: [body.view.query]}
    immutable: [timePartitioning.type, timePartitioning.field, rangePartitioning.field, materializedView.query, materializedView.allowNonIncrementalDefinition]
