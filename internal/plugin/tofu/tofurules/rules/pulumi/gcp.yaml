version: 1
evidence: model-labelled from what the types are
holdings: # the types whose tokens do not spell the names that the wrapped provider has for them
  none: [gcp_serviceaccount_key, gcp_cloudrun_iam_*, gcp_projects_iam_*]
