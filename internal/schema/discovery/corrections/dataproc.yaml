collections:
  projects.regions.jobs: {create: submit, id: body, idArg: reference.jobId}
  projects.locations.autoscalingPolicies: {id: body, idArg: id}
  projects.regions.autoscalingPolicies: {id: body, idArg: id}
  projects.locations.workflowTemplates: {id: body, idArg: id}
  projects.regions.workflowTemplates: {id: body, idArg: id}
