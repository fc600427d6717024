collections:
  projects.locations.queues: {evidence: judgment, id: fullName}

holdings:
  evidence: judgment model-labelled
  data: [Queue]
  none: [Task]
