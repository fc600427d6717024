holdings:
  evidence: judgment model-labelled
  data: [Company, Job, Tenant]
