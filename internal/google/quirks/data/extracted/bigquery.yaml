types:
  Dataset:
    evidence: terraform google_bigquery_dataset
    immutable: [datasetReference]
  Job:
    evidence: terraform google_bigquery_job
    not: {required: [configuration.copy.destinationTable]}
  Routine:
    evidence: terraform google_bigquery_routine
    immutable: [routineReference.datasetId, routineType]
  RowAccessPolicy:
    evidence: terraform google_bigquery_row_access_policy
    immutable: [rowAccessPolicyReference.datasetId, rowAccessPolicyReference.tableId]
