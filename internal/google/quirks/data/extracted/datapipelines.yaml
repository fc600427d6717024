types:
  Pipeline:
    evidence: terraform google_data_pipeline_pipeline
    immutable: [state, schedulerServiceAccountEmail]
    sticky: [schedulerServiceAccountEmail]
