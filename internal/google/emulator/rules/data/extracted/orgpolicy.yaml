types:
  CustomConstraint:
    - evidence: discovery organizations.customConstraints.patch
      wholePatch: true
