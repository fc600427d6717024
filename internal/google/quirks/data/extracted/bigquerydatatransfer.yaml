types:
  GlobalTransferConfig:
    evidence: terraform google_bigquery_data_transfer_config
    immutable: [dataSourceId]
  TransferConfig:
    evidence: terraform google_bigquery_data_transfer_config
    immutable: [dataSourceId]
