version: v2
clean: true
inputs:
  - directory: ../../protos
  - directory: protos
plugins:
  - local: protoc-gen-es
    out: gen
    opt: target=ts
