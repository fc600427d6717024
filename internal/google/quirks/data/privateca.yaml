holdings:
  evidence: judgment model-labelled
  data: [CaPool, CertificateAuthority]
  none: [Certificate, CertificateTemplate]
