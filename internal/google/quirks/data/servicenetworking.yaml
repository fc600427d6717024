holdings:
  evidence: judgment model-labelled
  none: [Connection, PeeredDnsDomain]

types:
  Connection: {evidence: judgment, unordered: [reservedPeeringRanges], stable: [peering]}
