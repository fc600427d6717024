collections:
  projects.repos: {evidence: judgment, id: fullName}

holdings:
  evidence: judgment model-labelled
  data: [Repo]
