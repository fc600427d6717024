kinds:
  repositories:
    required: [format]
    defaults: {mode: STANDARD_REPOSITORY, vulnerabilityScanningConfig.enablementState: SCANNING_DISABLED}
    immutable: [format, mode]
