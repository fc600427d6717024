types:
  Cluster:
    - evidence: terraform google_hypercomputecluster_cluster
      immutable: [orchestrator.slurm.loginNodes.zone]
