types:
  CustomConstraint:
    evidence: discovery organizations.customConstraints.patch
    update: {whole: true}
