holdings:
  evidence: judgment model-labelled
  data: [ImportDataFile, ImportJob, Report, ReportConfig, Source]
  none: [AssetsExportJob, DiscoveryClient, Group, PreferenceSet, ReportExportJob]
