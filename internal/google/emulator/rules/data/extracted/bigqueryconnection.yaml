versions:
  v1:
    types:
      Connection:
        - evidence: terraform google_bigquery_connection
          exclusive: [[aws, azure, cloudResource, cloudSpanner, cloudSql, configuration, spark]]
