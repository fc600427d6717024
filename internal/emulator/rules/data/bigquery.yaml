errors: both
keepZeros: true
kinds:
  datasets:
    pattern: '\w+'
    defaults: {location: US}
    computed: {datasetReference.projectId: '{project}', id: '{project}:{id}'}
    immutable: [location]
    mustBeEmpty: true
  tables:
    defaults: {type: TABLE}
    computed: {tableReference.projectId: '{project}', tableReference.datasetId: '{parent|last}', id: '{project}:{parent|last}.{id}'}
