types:
  PatchDeployment:
    evidence: terraform google_os_config_patch_deployment
    exclusive:
      - [oneTimeSchedule, recurringSchedule]
      - [patchConfig.postStep.linuxExecStepConfig.gcsObject, patchConfig.postStep.linuxExecStepConfig.localPath]
      - [patchConfig.postStep.windowsExecStepConfig.gcsObject, patchConfig.postStep.windowsExecStepConfig.localPath]
      - [patchConfig.preStep.linuxExecStepConfig.gcsObject, patchConfig.preStep.linuxExecStepConfig.localPath]
      - [patchConfig.preStep.windowsExecStepConfig.gcsObject, patchConfig.preStep.windowsExecStepConfig.localPath]
      - [patchConfig.windowsUpdate.classifications, patchConfig.windowsUpdate.exclusivePatches]
      - [patchConfig.windowsUpdate.excludes, patchConfig.windowsUpdate.exclusivePatches]
      - [recurringSchedule.monthly.monthDay, recurringSchedule.monthly.weekDayOfMonth]
      - [rollout.disruptionBudget.fixed, rollout.disruptionBudget.percent]
    not:
      required: [oneTimeSchedule, recurringSchedule, recurringSchedule.weekly, recurringSchedule.monthly,
        recurringSchedule.monthly.weekDayOfMonth, recurringSchedule.monthly.monthDay]
