types:
  Job:
    evidence: terraform google_storage_batch_operations_job
    exclusive: [[deleteObject, putMetadata, putObjectHold, rewriteObject]]
    timeout: 2h
    also:
      - evidence: judgment model-labelled
        createOnly: [description]
