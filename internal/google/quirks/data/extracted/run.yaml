types:
  DomainMapping:
    evidence: terraform google_cloud_run_domain_mapping
    outputOnly: [status, metadata.generation, metadata.resourceVersion, metadata.selfLink, metadata.uid]
  NamespaceDomainMapping:
    evidence: terraform google_cloud_run_domain_mapping
    outputOnly: [status, metadata.generation, metadata.resourceVersion, metadata.selfLink, metadata.uid]
  NamespaceService:
    evidence: terraform google_cloud_run_service
    immutable: ["spec.template.spec.containers[*].workingDir"]
    unordered: ["spec.template.spec.containers[*].env"]
    not: {required: ["spec.template.spec.containers[*].env[*].name"]}
versions:
  v1:
    types:
      Service:
        evidence: terraform google_cloud_run_service
        immutable: ["spec.template.spec.containers[*].workingDir"]
        unordered: ["spec.template.spec.containers[*].env"]
        not: {required: ["spec.template.spec.containers[*].env[*].name"]}
  v2:
    types:
      Job:
        evidence: terraform google_cloud_run_v2_job
        exclusive: [[runExecutionToken, startExecutionToken]]
        unordered: ["template.template.containers[*].env"]
      Service:
        evidence: terraform google_cloud_run_v2_service
        exclusive: [[template.vpcAccess.connector, template.vpcAccess.networkInterfaces]]
        outputOnly: [multiRegionSettings.multiRegionId]
        unordered: ["template.containers[*].env", "template.volumes[*].cloudSqlInstance.instances", "template.sandboxes.templates[*].env"]
        not: {required: [template.sandboxes.templates, multiRegionSettings.regions]}
      WorkerPool:
        evidence: terraform google_cloud_run_v2_worker_pool
        immutable: ["template.containers[*].dependsOn"]
        unordered: ["template.containers[*].env", "template.volumes[*].cloudSqlInstance.instances"]
        unread: [scaling.scalingMode]
