instantOps: true
kinds:
  groups:
    unique: [groupKey.id]
