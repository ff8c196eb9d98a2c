self-hosted-runner:
  labels: [perflab]
