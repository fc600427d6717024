types:
  Certificate:
    evidence: discovery projects.locations.caPools.certificates.patch
    update: {paths: [labels]}
    also:
      - evidence: terraform google_privateca_certificate
        exclusive: [[config, pemCsr]]
        not: {required: [config.subjectKeyId.keyId, config.publicKey.key]}
  CertificateAuthority:
    evidence: terraform google_privateca_certificate_authority
    exclusive:
      - [keySpec.algorithm, keySpec.cloudKmsKeyVersion]
      - [subordinateConfig.certificateAuthority, subordinateConfig.pemIssuerChain]
    not:
      required: [config.subjectKeyId.keyId, subordinateConfig.certificateAuthority, subordinateConfig.pemIssuerChain,
        subordinateConfig.pemIssuerChain.pemCertificates]
