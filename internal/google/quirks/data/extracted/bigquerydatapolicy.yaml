versions:
  v1:
    types:
      DataPolicy:
        evidence: terraform google_bigquery_datapolicy_data_policy
        exclusive: [[dataMaskingPolicy.predefinedExpression, dataMaskingPolicy.routine]]
  v2:
    types:
      DataPolicy:
        evidence: terraform google_bigquery_datapolicyv2_data_policy
        immutable: [dataGovernanceTag]
