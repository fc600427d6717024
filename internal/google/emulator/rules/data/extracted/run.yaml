versions:
  v2:
    types:
      Job:
        - evidence: terraform google_cloud_run_v2_job
          exclusive: [[runExecutionToken, startExecutionToken]]
      Service:
        - evidence: terraform google_cloud_run_v2_service
          exclusive: [[template.vpcAccess.connector, template.vpcAccess.networkInterfaces]]
