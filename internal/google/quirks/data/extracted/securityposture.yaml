types:
  Posture:
    evidence: discovery organizations.locations.postures.patch
    update: {paths: [description, policySets, state]}
    also:
      - evidence: terraform google_securityposture_posture
        not:
          required: ["policySets[*].policies[*].constraint.orgPolicyConstraintCustom.customConstraint",
            "policySets[*].policies[*].constraint.securityHealthAnalyticsCustomModule.config.recommendation"]
  PostureDeployment:
    evidence: discovery organizations.locations.postureDeployments.patch
    update: {paths: [postureId, postureRevisionId]}
    also:
      - evidence: terraform google_securityposture_posture_deployment
        immutable: [targetResource]
