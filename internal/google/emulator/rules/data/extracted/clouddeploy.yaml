types:
  CustomTargetType:
    - evidence: terraform google_clouddeploy_custom_target_type
      exclusive: [[customActions, tasks]]
