apiVersion: 1
providers:
  - name: Tapete
    type: file
    options:
      path: /monitoring
