collections:
  rowAccessPolicies: {id: body, idArg: rowAccessPolicyReference.policyId}
