types:
  Cluster:
    evidence: terraform google_hypercomputecluster_cluster
    immutable: [orchestrator.slurm.loginNodes.zone]
    timeout: 2h
    not: {required: ["orchestrator.slurm.nodeSets[*].computeId"]}
