kinds:
  transferJobs: {jsonFilter: [projectId]}
