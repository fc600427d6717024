types:
  Job:
    - evidence: terraform google_storage_batch_operations_job
      exclusive: [[deleteObject, putMetadata, putObjectHold, rewriteObject]]
