version: 1
evidence: model-labelled from what the types are
holdings:
  none:
    - dns_*_record
    - dns_*_record_set
