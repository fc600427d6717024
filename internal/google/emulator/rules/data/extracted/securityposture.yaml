types:
  Posture:
    - evidence: discovery organizations.locations.postures.patch
      maskPaths: [description, etag, policySets, state]
  PostureDeployment:
    - evidence: discovery organizations.locations.postureDeployments.patch
      maskPaths: [etag, postureId, postureRevisionId]
    - evidence: terraform google_securityposture_posture_deployment
      immutable: [targetResource]
