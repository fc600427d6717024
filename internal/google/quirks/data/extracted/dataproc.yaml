types:
  AutoscalingPolicy:
    evidence: terraform google_dataproc_autoscaling_policy
    not: {required: [workerConfig]}
  Batch:
    evidence: terraform google_dataproc_batch
    exclusive:
      - [environmentConfig.executionConfig.networkUri, environmentConfig.executionConfig.subnetworkUri]
      - [pysparkBatch, sparkBatch, sparkRBatch, sparkSqlBatch]
    not: {required: [pysparkBatch.mainPythonFileUri, sparkRBatch.mainRFileUri, sparkSqlBatch.queryFileUri]}
  Cluster:
    evidence: discovery projects.regions.clusters.patch
    update:
      paths: [config.autoscalingConfig.policyUri, config.secondaryWorkerConfig.numInstances, config.workerConfig.numInstances, labels]
  Job:
    evidence: discovery projects.regions.jobs.patch
    update: {paths: [labels]}
  RegionAutoscalingPolicy:
    evidence: terraform google_dataproc_autoscaling_policy
    not: {required: [workerConfig]}
  SessionTemplate:
    evidence: terraform google_dataproc_session_template
    update: {whole: true}
