types:
  ScanConfig:
    evidence: terraform google_security_scanner_scan_config
    immutable: [authentication.googleAccount.password, authentication.customAccount.password]
