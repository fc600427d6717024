holdings:
  evidence: judgment model-labelled
  data: [DeliveryPipeline]
  none: [Automation, CustomTargetType, DeployPolicy, Release, Rollout, Target]
