types:
  Job:
    evidence: terraform google_cloud_scheduler_job
    exclusive: [[appEngineHttpTarget, httpTarget, pubsubTarget]]
