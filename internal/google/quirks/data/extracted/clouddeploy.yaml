types:
  Automation:
    evidence: terraform google_clouddeploy_automation
    not: {required: ["rules[*].repairRolloutRule.repairPhases"]}
  CustomTargetType:
    evidence: terraform google_clouddeploy_custom_target_type
    exclusive: [[customActions, tasks]]
  DeployPolicy:
    evidence: terraform google_clouddeploy_deploy_policy
    not: {required: ["rules[*].rolloutRestriction.timeWindows"]}
