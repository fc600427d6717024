holdings:
  evidence: judgment model-labelled
  data: [Tenant, Unit]
  none: [Flag, FlagAttribute, FlagRelease, FlagRevision, Release, Rollout, RolloutKind, Saas, UnitKind, UnitOperation]
