types:
  Dataset:
    - evidence: terraform google_bigquery_dataset
      immutable: [datasetReference, externalDatasetReference, location]
  Routine:
    - evidence: terraform google_bigquery_routine
      immutable: [routineReference.datasetId, routineType]
  RowAccessPolicy:
    - evidence: terraform google_bigquery_row_access_policy
      immutable: [rowAccessPolicyReference.datasetId, rowAccessPolicyReference.tableId]
