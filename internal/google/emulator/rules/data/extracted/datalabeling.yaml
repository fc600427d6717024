types:
  EvaluationJob:
    - evidence: discovery projects.evaluationJobs.patch
      maskPaths: [evaluationJobConfig.exampleCount, evaluationJobConfig.exampleSamplePercentage,
        evaluationJobConfig.humanAnnotationConfig.instruction]
