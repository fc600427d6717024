collections:
  projects.regions.jobs: {evidence: judgment, create: submit, id: body, idArg: reference.jobId}
  projects.locations.autoscalingPolicies: {evidence: judgment, id: body, idArg: id}
  projects.regions.autoscalingPolicies: {evidence: judgment, id: body, idArg: id}
  projects.locations.workflowTemplates: {evidence: judgment, id: body, idArg: id}
  projects.regions.workflowTemplates: {evidence: judgment, id: body, idArg: id}

holdings:
  evidence: judgment model-labelled
  data: [Cluster]
  none: [AutoscalingPolicy, Batch, Job, NodeGroup, RegionAutoscalingPolicy, RegionWorkflowTemplate, Session, SessionTemplate,
    WorkflowTemplate]
