version: "2"
linters:
  enable:
    - exhaustive
    - gochecksumtype
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gochecksumtype:
      default-signifies-exhaustive: true
formatters:
  enable:
    - gofmt
