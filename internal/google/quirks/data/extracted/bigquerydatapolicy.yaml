versions:
  v2:
    types:
      DataPolicy:
        evidence: terraform google_bigquery_datapolicyv2_data_policy
        immutable: [dataGovernanceTag]
