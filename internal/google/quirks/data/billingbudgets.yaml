types:
  Budget:
    evidence: discovery
    everything:
      - {path: budgetFilter.projects, means: every project of the billing account, unless: [resourceAncestors]}
      - {path: budgetFilter.services, means: every service}

holdings:
  evidence: judgment model-labelled
  none: [Budget]
