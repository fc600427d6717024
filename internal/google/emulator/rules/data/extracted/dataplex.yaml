types:
  DataScan:
    - evidence: terraform google_dataplex_datascan
      exclusive:
        - [data.entity, data.resource]
        - [dataDiscoverySpec, dataDocumentationSpec, dataProfileSpec, dataQualitySpec]
        - [executionIdentity.dataplexServiceAgent, executionIdentity.serviceAccount, executionIdentity.userCredential]
        - [executionSpec.trigger.onDemand, executionSpec.trigger.oneTime, executionSpec.trigger.schedule]
      immutable: [data]
  Task:
    - evidence: terraform google_dataplex_task
      exclusive: [[notebook, spark]]
