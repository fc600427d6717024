types:
  AppProfile:
    evidence: terraform google_bigtable_app_profile
    exclusive: [[dataBoostIsolationReadOnly, standardIsolation], [multiClusterRoutingUseAny, singleClusterRouting]]
  LogicalView:
    evidence: terraform google_bigtable_logical_view
    timeout: 2h
  MaterializedView:
    evidence: terraform google_bigtable_materialized_view
    timeout: 2h
