holdings:
  evidence: judgment model-labelled
  data: [Deployment, DeploymentGroup]
  none: [Preview]
  except:
    Deployment: [{path: deletePolicy, is: ABANDON}]
