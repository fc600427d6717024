holdings:
  evidence: judgment model-labelled
  none: [FolderPolicyOrchestrator, GuestPolicy, OrganizationPolicyOrchestrator, OsPolicyAssignment, PatchDeployment,
    PolicyOrchestrator]
