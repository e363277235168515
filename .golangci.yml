version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, revive, unconvert, unparam, usetesting]
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: internal/kernel/gen/ # avo is meant to be read as assembly
        text: dot.imports
formatters:
  enable: [gofmt]
