"""What tests, benchmarks and chaos runs share: real servers, deployments and their clients."""
