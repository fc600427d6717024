types:
  AppProfile:
    - evidence: terraform google_bigtable_app_profile
      exclusive: [[dataBoostIsolationReadOnly, standardIsolation], [multiClusterRoutingUseAny, singleClusterRouting]]
