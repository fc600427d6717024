types:
  Certificate:
    - evidence: discovery projects.locations.caPools.certificates.patch
      maskPaths: [labels]
    - evidence: terraform google_privateca_certificate
      exclusive: [[config, pemCsr]]
  CertificateAuthority:
    - evidence: terraform google_privateca_certificate_authority
      exclusive:
        - [keySpec.algorithm, keySpec.cloudKmsKeyVersion]
        - [subordinateConfig.certificateAuthority, subordinateConfig.pemIssuerChain]
      optional: [subordinateConfig.certificateAuthority, subordinateConfig.pemIssuerChain]
