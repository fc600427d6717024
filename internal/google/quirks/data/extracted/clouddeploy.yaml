types:
  Automation:
    evidence: terraform google_clouddeploy_automation
    not: {required: ["rules[*].repairRolloutRule.repairPhases"]}
  DeployPolicy:
    evidence: terraform google_clouddeploy_deploy_policy
    not: {required: ["rules[*].rolloutRestriction.timeWindows"]}
