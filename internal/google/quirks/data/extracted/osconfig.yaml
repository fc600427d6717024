types:
  PatchDeployment:
    evidence: terraform google_os_config_patch_deployment
    not:
      required: [oneTimeSchedule, recurringSchedule, recurringSchedule.weekly, recurringSchedule.monthly,
        recurringSchedule.monthly.weekDayOfMonth, recurringSchedule.monthly.monthDay]
