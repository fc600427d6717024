types:
  EvaluationJob:
    evidence: discovery projects.evaluationJobs.patch
    update:
      paths: [evaluationJobConfig.humanAnnotationConfig.instruction, evaluationJobConfig.exampleCount,
        evaluationJobConfig.exampleSamplePercentage]
