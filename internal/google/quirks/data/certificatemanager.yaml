holdings:
  evidence: judgment model-labelled
  none: [Certificate, CertificateIssuanceConfig, CertificateMap, CertificateMapEntry, DnsAuthorization, TrustConfig]
