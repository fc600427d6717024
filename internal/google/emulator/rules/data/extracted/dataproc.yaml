types:
  Batch:
    - evidence: terraform google_dataproc_batch
      exclusive:
        - [environmentConfig.executionConfig.networkUri, environmentConfig.executionConfig.subnetworkUri]
        - [pysparkBatch, sparkBatch, sparkRBatch, sparkSqlBatch]
  Cluster:
    - evidence: discovery projects.regions.clusters.patch
      maskPaths: [config.autoscalingConfig.policyUri, config.secondaryWorkerConfig.numInstances, config.workerConfig.numInstances, labels]
  Job:
    - evidence: discovery projects.regions.jobs.patch
      maskPaths: [labels]
