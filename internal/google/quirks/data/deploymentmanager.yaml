all:
  evidence: judgment
  linkRoot: https://www.googleapis.com/
  warning: >-
    Google turns Deployment Manager off after 2027-06-30, and promises only its v2 API until then; its
    successor is Infrastructure Manager (config/v1)

types:
  Deployment:
    evidence: judgment
    defaults: {createPolicy: CREATE} # Google's default adopts whatever exists
    update: {verb: PUT}
    staging: {argument: preview, field: update, cancel: cancelPreview}
    lastOperation: operation
    stable: [insertTime]
    unordered: [labels]
    unread: [credential]

objects:
  Deployment:
    evidence: judgment
    outputOnly: [id]
    secret: [credential]
    also: [{evidence: discovery, inputOnly: [target], patterns: {name: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'}}]
  CompositeType: {evidence: judgment, outputOnly: [id]}
  TypeProvider: {evidence: discovery, outputOnly: [id], also: [{evidence: judgment, secret: [credential]}]}
  DeploymentLabelEntry:
    {evidence: judgment, patterns: {key: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?', value: '(?:[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?)?'}}

holdings:
  evidence: judgment model-labelled
  data: [Deployment]
  none: [CompositeType, TypeProvider]
  except:
    Deployment: [{path: deletePolicy, is: ABANDON}]
